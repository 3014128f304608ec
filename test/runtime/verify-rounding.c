// GP_VERIFY raises no alarm over sums that cancel, running or not, or over a struct's padding, and the loop prints once.
// RUN: %gpcc -O2 -fgp-sim %s -o %t -lm && %gpcc -O0 -fgp-sim %s -o %t.plain -lm
// RUN: env GP_VERIFY=1 GP_DEVICE=sim %t | FileCheck %s
// RUN: env GP_VERIFY=1 GP_DEVICE=sim %t.plain | FileCheck %s
// RUN: env GP_VERIFY=1 GP_DEVICE=host OMP_NUM_THREADS=3 %t | FileCheck %s
// RUN: %if cuda %{ env GP_VERIFY=1 GP_DEVICE=cuda %t | FileCheck %s %}
// CHECK: halfway
// CHECK-NOT: halfway
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ROWS = 4,
    LENGTH = 10000
};

struct particle {
    char kind;
    double place;
    int number;
};

double wave[ROWS * LENGTH], totals[ROWS], running[LENGTH], sum;
float narrow_sum;
double complex complex_sum;
int bin[LENGTH];
struct particle particles[LENGTH];

int main(void)
{
    for (int i = 0; i < ROWS * LENGTH; i++)
        wave[i] = 1e9 * sin(2 * M_PI * i / LENGTH);
    for (int i = 0; i < LENGTH; i++)
        bin[i] = i % 2;
    memset(particles, 0x55, sizeof particles);

#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        sum += 1e12 * sin(2 * M_PI * i / LENGTH);
        narrow_sum -= 1e6f * cosf(2 * M_PI * i / LENGTH);
        complex_sum += wave[i] / 3 + wave[i] * I;
    }
#pragma gp offload
    for (int i = 0; i < LENGTH; i++)
        totals[bin[i]] += wave[i];
    float so_far = 0;
#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        so_far += cosf(i);
        running[i] = so_far;
    }
#pragma gp offload
    for (int row = 0; row < ROWS; row++) {
        double total = 0;
        for (int i = 0; i < LENGTH; i++)
            total += wave[row * LENGTH + i];
        totals[row] = total;
    }
#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        struct particle made;
        made.kind = 'p';
        made.place = exp(wave[i] / 1e9);
        made.number = i;
        particles[i] = made;
        if (i == LENGTH / 2)
            puts("halfway");
    }
}
