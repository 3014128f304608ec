// Results of calls that offload go into arrays and conditions without a full copy.
// RUN: %agree --max-up=80000 --max-down=1000 %s
#include "Inputs/field.h"

#include <math.h>

static double dot(const double *left, const double *right)
{
    double sum = 0;
#pragma gp offload
    for (int i = 0; i < N; i++)
        sum += left[i] * right[i];
    return sum;
}

static void solve(double *field, double *history)
{
    int count = 0;
    double norm, total = 0;
    do {
        advance(field);
        const double square = dot(field, field), root = sqrt(square), first = field[0];
        history[count++] = sqrt(dot(field, field)) + root + first;
        total += dot(field, field) / dot(field, field);
    } while ((norm = dot(field, field)) > 0 && count < STEPS);
    printf("%e %e\n", norm, total);
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    double history[STEPS];
    solve(field, history);
    printf("%e\n", history[STEPS - 1]);
    free(field);
}
