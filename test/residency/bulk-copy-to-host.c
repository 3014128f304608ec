// A copy into an array that no loop uses, or over itself, leaves the host with the right values.
// RUN: %agree %s
#include "Inputs/field.h"

int main(void)
{
    double field[2 * N] = {1}, snapshot[N];
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        advance(field + N);
        memcpy(snapshot, field, sizeof snapshot);
        report(snapshot);
        memmove(field + 1, field, N * sizeof *field);
        advance(field);
        (memcpy)(field + N, field, N * sizeof *field);
        __builtin_memset(field, step % 2, N * sizeof *field);
    }
    report(field);
    report(field + N);
}
