// A rank that shares its node with as many others as there are cores starts no threads, and has its own trace.
// RUN: %fresh && %gpcc -O2 %s -o program
// RUN: env GP_DEVICE=host OMP_NUM_THREADS=2 ./program | FileCheck %s -DTHREADS=2
// RUN: env GP_DEVICE=host taskset -c $(taskset -cp $$ | grep -Eo '[0-9]+$') ./program | FileCheck %s -DTHREADS=1
// CHECK: [[THREADS]] threads
// RUN: env GP_DEVICE=host GP_TRACE=t.json OMPI_COMM_WORLD_{RANK=3,SIZE=9999,LOCAL_RANK=3,LOCAL_SIZE=9999} \
// RUN:     ./program > output && test -s t.rank3.json
// RUN: if [ $(nproc) = $(getconf _NPROCESSORS_ONLN) ]; then FileCheck %s -DTHREADS=1 < output; fi
#include <glob.h>
#include <stdio.h>

static long squares[1000000];

int main(void)
{
#pragma gp offload
    for (long i = 0; i < 1000000; i++)
        squares[i] = i * i;
    glob_t threads;
    glob("/proc/self/task/*", 0, NULL, &threads);
    printf("%zu threads\n", threads.gl_pathc);
}
