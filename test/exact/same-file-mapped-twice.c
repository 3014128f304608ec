// A ring buffer maps its pages twice in a row. What is written through one view is read through the other.
// RUN: %agree --host-allowed %s
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
    const int n = 16384, bytes = n * sizeof(int);
    int file = memfd_create("ring", 0);
    if (file < 0 || ftruncate(file, bytes) != 0)
        return 1;
    int *ring = mmap(NULL, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mmap(ring, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
    mmap(ring + n, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
    long sums[6];
    for (int round = 0, at = 0; round < 6; round++, at = (at + 6000) % n) {
#pragma gp offload
        for (int i = 0; i < 6000; i++)
            ring[at + i] = round + 1;
        long sum = 0;
#pragma gp offload
        for (int i = 0; i < n; i++)
            sum += ring[i];
        sums[round] = sum;
    }
    for (int round = 0; round < 6; round++)
        printf("%ld\n", sums[round]);
    return 0;
}
