// A compound literal is a stack array: each evaluation writes it, and it dies with its block.
// RUN: %agree --max-up=560000 --max-down=81000 %s
#include "Inputs/field.h"

static double add(double *field, double *weights)
{
    advance(weights);
#pragma gp offload
    for (int i = 0; i < N; i++)
        field[i] += weights[i];
    return field[0];
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    for (int step = 0; step < 2; step++)
        add(field, (double[N]){step, 2 * step, 1});
    for (int step = 0; step < 2; step++) {
        double *weights = ((double[N]){
            step,
            5,
        });
        if (add(field, (double[N]){7}) > 0)
            add(field, weights);
        printf("%g\n", weights[1]);
    }
    report(field);
    free(field);
}
