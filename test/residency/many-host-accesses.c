// gcc is not asked to optimise the many host accesses of a long file, and they still hold.
// RUN: %agree -Wall -Werror --max-up=90000 --max-down=90000 %s
// RUN: %gpcc --emit-host %s | FileCheck %s
// CHECK: static int gpcc_touch_{{[0-9]+}}(void **) __attribute__((optimize(0)));
#include "Inputs/field.h"

#define FIVE_TIMES(statement) statement statement statement statement statement

int main(void)
{
    double *field = calloc(N, sizeof *field);
    for (int step = 0; step < 2; step++) {
        advance(field);
        FIVE_TIMES(FIVE_TIMES(FIVE_TIMES(field[__COUNTER__ + step] += 1;)))
    }
    report(field);
    free(field);
}
