// An array from the program's own allocator is spared by a call that cannot reach it.
// RUN: %agree --max-up=160000 --max-down=16 %s
#include "Inputs/field.h"

#include <unistd.h>

static void *allocate(size_t size)
{
    void *block = calloc(1, size);
    if (!block)
        abort();
    return block;
}

int main(void)
{
    double *field = allocate(N * sizeof *field);
    double *other;
    other = calloc(N, sizeof *other);
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        advance(other);
        if (access("stop", F_OK) == 0)
            break;
    }
    printf("%g %g\n", field[1], other[2]);
    free(field);
    free(other);
}
