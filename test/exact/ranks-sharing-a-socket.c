// Ranks that are bound to the same cores divide them. The machine is made up: the job has JOB cores, and this
// rank is bound to BOUND of them. A CPU quota on the real one would lower the counts, so it is hidden.
// RUN: %gpcc -O2 %s -o %t -Wl,--wrap=gpcc_cpu_quota
// DEFINE: %{run} = env GP_DEVICE=host OMPI_COMM_WORLD_LOCAL_RANK=0
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=64 JOB=64 BOUND=32 %t | FileCheck %s -DTHREADS=1
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=4 JOB=16 BOUND=8 %t | FileCheck %s -DTHREADS=4
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=3 JOB=12 BOUND=6 %t | FileCheck %s -DTHREADS=3
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=4 JOB=20 BOUND=5 %t | FileCheck %s -DTHREADS=5
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=4 JOB=8 BOUND=8 %t | FileCheck %s -DTHREADS=2
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=2 JOB=64 BOUND=32 QUOTA=6 %t | FileCheck %s -DTHREADS=3
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_SIZE=64 JOB=64 BOUND=32 OMP_NUM_THREADS=2 %t | FileCheck %s -DTHREADS=2
// CHECK: 9, [[THREADS]] threads
// UNSUPPORTED: sanitized
#define _GNU_SOURCE
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static int granted;

int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *cores)
{
    int asked = CPU_COUNT_S(size, cores), job = atoi(getenv("JOB"));
    granted = asked < job ? asked : job;
    return 0;
}

int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *cores)
{
    CPU_ZERO_S(size, cores);
    for (int core = 0; core < (granted ? granted : atoi(getenv("BOUND"))); core++)
        CPU_SET_S(core, size, cores);
    return 0;
}

int __wrap_gpcc_cpu_quota(void)
{
    return getenv("QUOTA") ? atoi(getenv("QUOTA")) : INT_MAX;
}

int main(void)
{
    static double a[1000000];
#pragma gp offload
    for (int i = 0; i < 1000000; i++)
        a[i] = i;
    glob_t threads;
    glob("/proc/self/task/*", 0, NULL, &threads);
    printf("%g, %zu threads\n", a[9], threads.gl_pathc);
}
