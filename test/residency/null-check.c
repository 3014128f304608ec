// The host access for a function does not follow a pointer that the function would reject.
// RUN: %agree --max-up=80000 --max-down=81000 --status=2 %s
#include "Inputs/field.h"

typedef struct {
    double *cells;
    int count;
} Probe;

static double sample(const Probe *probe)
{
    if (!probe)
        exit(2);
    return probe->cells[probe->count - 1];
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    Probe probe = {field, N};
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        printf("%g\n", sample(step < 5 ? &probe : NULL));
    }
}
