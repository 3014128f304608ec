// A loop that reads one view of a file and writes another has a dependence, and runs in order.
// RUN: %agree --host-allowed %s
// RUN: %gpcc -fgp-sim %s -o %t && env GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck %s
// CHECK: '{{to|from}}' lies in memory that is mapped twice
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 16384 };

static void count_up(int *to, const int *from)
{
#pragma gp offload
    for (int i = 1; i < N; i++)
        to[i] = from[i - 1] + 1;
}

int main(void)
{
    const int file = fileno(tmpfile()), flags = PROT_READ | PROT_WRITE;
    if (ftruncate(file, N * sizeof(int)) != 0)
        return 1;
    int *first = mmap(NULL, N * sizeof(int), flags, MAP_SHARED, file, 0);
    int *second = mmap(NULL, N * sizeof(int), flags, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    count_up(first, second);
    printf("%d\n", first[N - 1]);
    mmap(second, N * sizeof(int), flags, MAP_SHARED | MAP_FIXED, file, 0);
    count_up(first, second);
    printf("%d\n", first[N - 1]);
}
