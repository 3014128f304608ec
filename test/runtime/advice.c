// The profile names the line that makes data move in a time loop, or else asks to see that loop.
// RUN: %glued
// RUN: env GP_DEVICE=sim GP_PROFILE=1 %step 2>&1 | FileCheck %s --check-prefix=COLD
// RUN: env GP_DEVICE=sim GP_PROFILE=1 %step in-scope 2>&1 | FileCheck %s --check-prefix=FORCED
// COLD: step.c:7 in step
// COLD-NEXT: {{^ *}}10 {{.*}} 400 kB 400 kB
// COLD: step.c:7: note: this loop copied the same arrays in and out 10 times; compile the time loop that calls 'step'
// FORCED: in all: 40 kB to the device, 400 kB to the host
// FORCED: step.c:20: note: this line forced 10 copies of 'to', 400 kB
#include "Inputs/glue.h"

int main(int argc, char **argv)
{
    unsigned *to = counting_array(10000), *from = counting_array(10000);
    gpcc_in_scope = argc > 1;
    for (int time = 0; time < 10; time++) {
        run_step(dense_step(100, 100), to, from);
        gpcc_touch_bytes(&host_site, to, 40000, GPCC_READ);
    }
    gpcc_escape(NULL, NULL, 0);
}
