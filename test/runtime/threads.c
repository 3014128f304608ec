// Sixteen threads write interleaved parts of one array at once, and none undoes another's.
// RUN: %glued
// RUN: env GP_DEVICE=sim GP_PROFILE=%t.json %step
// RUN: FileCheck %s < %t.json
// RUN: env GP_DEVICE=host %step
// RUN: %if cuda && nvcc %{ %cuda_step %}
// CHECK: "device_runs": 320, "host_runs": 0
#include "Inputs/glue.h"

#include <pthread.h>

enum {
    THREADS = 16,
    COLUMNS = 500,
    STEPS = 20
};

static unsigned *to, *from;

/* An upload reads the gaps, which the other threads write. Their values are not used. */
const char *__tsan_default_suppressions(void)
{
    return "race:gpcc_apply_flips\n";
}

static void *work(void *number)
{
    struct Step step = dense_step(1, COLUMNS);
    step.to = step.from = (struct Side){(long)number, 0, THREADS};
    for (step.salt = 1; step.salt <= STEPS; step.salt++)
        EXPECT(run_step(step, to, from));
    return NULL;
}

int main(void)
{
    to = counting_array(THREADS * COLUMNS);
    from = counting_array(THREADS * COLUMNS);
    pthread_t threads[THREADS];
    for (long k = 0; k < THREADS; k++)
        EXPECT(pthread_create(&threads[k], NULL, work, (void *)k) == 0);
    for (long k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    for (long i = 0; i < THREADS * COLUMNS; i++)
        EXPECT(to[i] == 3 * i + STEPS);
}
