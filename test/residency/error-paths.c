// A check that may call exit does not make a host loop, or its caller, copy anything more.
// RUN: %agree --max-up=80000 --max-down=16000 %s
#include "Inputs/field.h"

static void die(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static double checked(double value)
{
    if (value != value)
        die("not a number");
    return value;
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    double seen = 0;
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        for (int i = 0; i < 100; i++)
            seen += checked(field[i]);
    }
    printf("%.17g\n", seen);
    free(field);
}
