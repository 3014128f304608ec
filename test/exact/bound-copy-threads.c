// OMP_PROC_BIND leaves the runtime's threads all the cores, and binds nothing in a program without OpenMP.
// RUN: %gpcc -O2 -fgp-sim %s -o %t && %gpcc -O2 -fgp-sim -fopenmp %s -o %t.openmp
// RUN: env OMP_PROC_BIND=true GP_DEVICE=sim %t $(nproc) | FileCheck %s -DFIRST=$(nproc)
// RUN: env OMP_PLACES=threads GP_DEVICE=sim %t.openmp $(nproc) | FileCheck %s -DFIRST=1
// RUN: env OMP_PROC_BIND=true GP_DEVICE=host %t.openmp $(nproc) | FileCheck %s -DFIRST=1
// CHECK: 2000000: the first thread has [[FIRST]] cores, and 0 others are bound
#define _GNU_SOURCE
#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int cores_of(pid_t thread)
{
    cpu_set_t cores;
    return sched_getaffinity(thread, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

int main(int argc, char **argv)
{
#pragma omp parallel num_threads(1)
    fflush(stdout);
    long n = 2000000;
    double *a = calloc(n, sizeof *a), sum = 0;
#pragma gp offload
    for (long i = 0; i < n; i++)
        sum += a[i] + 1;
    int bound = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; (task = readdir(tasks));) {
        pid_t thread = atoi(task->d_name);
        bound += thread && thread != getpid() && cores_of(thread) < atoi(argv[1]);
    }
    printf("%.0f: the first thread has %d cores, and %d others are bound\n", sum, cores_of(0), bound);
}
