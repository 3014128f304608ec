// Memory from alloca dies with its function, and is not written back over later frames.
// RUN: %agree %s
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
#include "Inputs/field.h"

#include <alloca.h>

__attribute__((noinline)) static double scratch_sum(int start)
{
    // CHECK: :[[@LINE+1]]:{{.*}} remark: no data stays on the device {{.*}} declare an array
    double *scratch = alloca(N * sizeof *scratch);
    for (int i = 0; i < N; i++)
        scratch[i] = start;
    advance(scratch);
    advance(scratch);
    return scratch[9];
}

__attribute__((noinline)) static double other_frame(int start)
{
    double local[N + 500] = {start};
    advance(local);
    report(local);
    return local[N - 1];
}

int main(void)
{
    for (int step = 0; step < 3; step++) {
        printf("%g\n", scratch_sum(step));
        printf("%g\n", other_frame(step));
    }
}
