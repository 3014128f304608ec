// Arrays that nothing reads after main are not brought back.
// RUN: %agree --max-up=160000 --max-down=16 %s
#include "Inputs/field.h"

static double fixed[N];

int main(void)
{
    double *field = calloc(N, sizeof *field);
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        advance(fixed);
    }
    printf("%g %g\n", field[1], fixed[2]);
    return 0;
}
