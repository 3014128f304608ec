// What takes in an iteration's result in order runs on the host afterwards, and so has gcc's bits.
// RUN: %agree --exact %s
// RUN: %gpcc -O2 -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
#include <math.h>
#include <stdio.h>

enum { N = 900 };
static double x[N], smooth[N];

static double term(int i)
{
    return sqrt(x[i] + i) / (1 + x[i]);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i * 7919 % 1013 / 7.0;
    double sum = 0, lost = 0;
    long double wide = 0;
    int count = 0;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: the host runs the statements on lines [[@LINE+5]], [[@LINE+6]], [[@LINE+7]], [[@LINE+9]] afterwards
    for (int i = 0; i < N; i++) {
        if (i % 7 == 0)
            continue;
        count++;
        double share = term(i), part = share - lost, grown = sum + part;
        lost = (grown - sum) - part;
        sum = grown;
        if (x[i] > 50)
            wide += share * x[i];
    }
    printf("%a %a %La %d\n", sum, lost, wide, count);

    double nearest = 1e30, second = 1e30;
    const double *where = NULL;
#pragma gp offload
    for (const double *p = x; p < x + N; p++) {
        double distance = sqrt(fabs(*p - 70.1));
        if (distance >= second)
            continue;
        second = distance < nearest ? nearest : distance;
        if (distance < nearest)
            nearest = distance, where = p;
    }
    printf("%a %a %td\n", nearest, second, where - x);

    FILE *file = fdopen(1, "w");
    fflush(stdout);
#pragma gp offload
    for (int i = 1; i < N; i++) {
        smooth[i] = 0.75 * smooth[i - 1] + term(i);
        if (i % 100 == 0)
            fprintf(file, "%a %a\n", smooth[i], term(i - 1));
    }
    fclose(file);
}
