// Results that a failed device held are never dropped in silence, whichever thread's kernel broke it.
// RUN: %glued
// RUN: not env GP_DEVICE=sim %step reads 2>&1 | FileCheck %s
// RUN: not env GP_DEVICE=sim %step ends 2>&1 | FileCheck %s
// CHECK: error: the device failed
#include "Inputs/glue.h"
#include "devices/sim/sim_device.h"

#include <pthread.h>

static void *compute(void *way)
{
    unsigned *to = counting_array(64), *from = counting_array(64);
    gpcc_enter();
    EXPECT(run_step(dense_step(1, 64), to, from));
    gpcc_wait();
    gpcc_sim_break("of another thread", "a fault");
    if (strcmp(way, "reads") == 0) {
        gpcc_touch_bytes(&host_site, to, 4, GPCC_READ);
        _Exit(0);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_create(&thread, NULL, compute, argv[1]);
    pthread_join(thread, NULL);
}
