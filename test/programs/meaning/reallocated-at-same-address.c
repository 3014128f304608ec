/* Buffers are freed and allocated again, or mapped again in place, so one address holds new
   contents and a new length each time the loop sees it. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static long long bump(int *a, int n)
{
    long long sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        a[i] += i % 5;
        sum += (i + 1LL) * a[i];
    }
    return sum;
}

int main(void)
{
    static const int lengths[] = { 3000, 3000, 1000, 5000 };
    for (int round = 0; round < 4; round++) {
        int n = lengths[round];
        int *a = malloc((size_t)n * sizeof *a);
        for (int i = 0; i < n; i++)
            a[i] = (i + round * 7) % 31;
        long long sum = bump(a, n);
        printf("heap %lld last %d\n", sum, a[n - 1]);
        free(a);
    }
    int *at = NULL;
    for (int round = 0; round < 3; round++) {
        at = mmap(at, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
        if (at == MAP_FAILED)
            return 1;
        printf("mapped %lld\n", bump(at, 16384 - round));
    }
    return 0;
}
