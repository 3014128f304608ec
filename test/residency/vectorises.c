// Host loops still vectorise, also when they call the file's public helpers.
// RUN: %agree --max-up=80000 --max-down=1600000 %s
// RUN: %gpcc -O2 -fopt-info-vec-optimized -c %s -o %t.o 2>&1 | FileCheck %s
#include "Inputs/field.h"

double squared(double value)
{
    return value * value;
}

void accumulate(double *total, double value)
{
    *total += value;
}

static double field[N], mean[N];

int main(void)
{
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        // CHECK-DAG: vectorises.c:[[@LINE+1]]:{{.*}}loop vectorized
        for (int i = 0; i < N; i++)
            mean[i] += squared(field[i]);
        // CHECK-DAG: vectorises.c:[[@LINE+1]]:{{.*}}loop vectorized
        for (int i = 0; i < N; i++)
            accumulate(&mean[i], field[i]);
    }
    report(mean);
}
