// Loops run before and after a fork, in the child, in exit handlers and in destructors.
// RUN: %glued
// RUN: rm -rf %t.reports && mkdir %t.reports
// RUN: env GP_DEVICE=sim GP_PROFILE=%t.reports/p.json %step
// RUN: FileCheck %s --check-prefix=PARENT < %t.reports/p.json
// RUN: cat %t.reports/p.pid*.json | FileCheck %s --check-prefix=CHILDREN
// RUN: %if cuda && nvcc %{ %cuda_step %}
// PARENT: "device_runs": 4, "host_runs": 0
// CHILDREN-DAG: "device_runs": 2, "host_runs": 0
// CHILDREN-DAG: "threads_reason": "the device is out of reach after a fork
#include "Inputs/glue.h"

#include <sys/wait.h>
#include <unistd.h>

__attribute__((destructor)) static void run_and_check(void)
{
    unsigned *from = counting_array(100), *to = counting_array(100);
    EXPECT(run_step(dense_step(10, 10), to, from));
    EXPECT(to[99] == 298);
}

static void fork_and_check(const unsigned *value, unsigned expected)
{
    if (fork() == 0) {
        gpcc_in_scope = 0;
        EXPECT(*value == expected);
        run_and_check();
        exit(0);
    }
    int ending;
    EXPECT(wait(&ending) > 0 && ending == 0);
}

int main(void)
{
    unsigned *from = counting_array(100), *to = counting_array(100);
    fork_and_check(&to[99], 99);
    atexit(run_and_check);
    run_and_check();
    /* The child inherits even an array that was left on the device. */
    int outer = gpcc_enter();
    run_step(dense_step(10, 10), to, from);
    fork_and_check(&to[99], 298);
    gpcc_leave(&outer);
}
