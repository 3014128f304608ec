// GP_VERIFY catches iterations that write the same element, on every device.
// RUN: %glued
// RUN: not env GP_VERIFY=1 GP_DEVICE=sim %step 2>&1 | FileCheck %s
// RUN: not env GP_VERIFY=1 GP_DEVICE=host OMP_NUM_THREADS=1 %step 2>&1 | FileCheck %s
// RUN: not env GP_VERIFY=1 %step 2>&1 | FileCheck %s
// CHECK: step.c:7: error: GP_VERIFY: to[9] is 31 after the original loop, but 28 after running it backwards
#include "Inputs/glue.h"

int main(void)
{
    struct Step step = dense_step(10, 10);
    step.to.pitch = 9;
    run_step(step, counting_array(100), counting_array(100));
}
