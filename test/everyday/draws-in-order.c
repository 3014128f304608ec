// The host makes the draws from a generator first, in gcc's order, however they are wrapped or repeated.
// RUN: %agree --exact %s
// RUN: %gpcc -O2 -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 700 };
static double out[N];
struct generator { unsigned long state; };
struct point { double x, y; };

static double uniform(struct generator *generator)
{
    generator->state = generator->state * 6364136223846793005 + 1442695040888963407;
    return (generator->state >> 11) * 0x1p-53;
}

static struct point in_disc(void)
{
    struct point p;
    do
        p.x = 2 * drand48() - 1, p.y = 2 * drand48() - 1;
    while (p.x * p.x + p.y * p.y > 1);
    return p;
}

static double mix(double a, double b)
{
    return sqrt(a) - 3 * b;
}

static void show(void)
{
    for (int i = 0; i < N; i += 41)
        printf("%a\n", out[i]);
    printf("%d %a\n", rand(), drand48());
}

int main(void)
{
    double last;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: the host works out 'rand()', 'i % 2 ? rand() : 5' first, in order, and the rest is parallel
    for (int i = 0; i < N; i++) {
        int pair[2] = {rand() % 10, rand() % 7};
        if (pair[0] == 3)
            continue;
        last = mix(rand(), i % 2 ? rand() : 5);
        out[i] = last - rand() + pair[1];
    }
    printf("%a\n", last);
    show();
#pragma gp offload
    for (int i = 0; i < N; i++) {
        struct point sum = {0, 0};
        for (int step = 0; step < i % 5; step++) {
            struct point p = in_disc();
            sum.x += p.x, sum.y += p.y;
        }
        out[i] = sqrt(sum.x * sum.x + sum.y * sum.y);
    }
    show();
    struct generator generator = {1};
    unsigned seed = 1;
#pragma gp offload
    for (int i = N - 1; i >= 0; i -= 2) {
        seed = seed * 69069 + 1;
        out[i] = mix(uniform(&generator), seed >> 16);
    }
    printf("%u %lu\n", seed, generator.state);
    show();
}
