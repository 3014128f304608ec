// With no room for a thread's stack the loop still runs, and a warning says why it is slower.
// UNSUPPORTED: sanitized
// RUN: %gcc -w %s -o %t.gcc && %gpcc -O2 %s -o %t
// RUN: env OMP_NUM_THREADS=3 GP_DEVICE=host %t 2> %t.log | diff <(%t.gcc) - && FileCheck %s < %t.log
// RUN: env OMP_NUM_THREADS=3 %t | diff <(%t.gcc) -
// CHECK: warning: there is room for only 1 of the host's threads
// CHECK-NEXT: note: raise 'ulimit -v'
#include <stdio.h>
#include <sys/resource.h>

int main(void)
{
    long pages = 0, sum = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%ld", &pages) != 1)
        return 1;
    fclose(file);
    rlim_t limit = pages * 4096 + (1 << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){ limit, limit });
#pragma gp offload
    for (long i = 0; i < 3000000; i++)
        sum += i * i % 1009;
    printf("%ld\n", sum);
    return 0;
}
