/* Inputs live in read-only memory, reached through pointers that are not const and, in one
   loop, beside a store that never runs. Writing them back faults. */
// RUN: %agree %s
#include <stdio.h>
#include <sys/mman.h>
#define N 16384
static const int primes[8] = { 2, 3, 5, 7, 11, 13, 17, 19 };
static int out[N];

static void mix(int *table, char *text, int *data, int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        out[i] = table[i % 8] * data[i] + text[i % 10] + primes[(i / 8) % 8];
}

static void clamp(int *data, int n, int limit)
{
#pragma gp offload
    for (int i = 0; i < n; i++) {
        if (data[i] > limit)
            data[i] = limit;
        out[i] += data[i];
    }
}

int main(void)
{
    int *data = mmap(NULL, N * sizeof(int), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return 1;
    for (int i = 0; i < N; i++)
        data[i] = i * 11 % 257;
    clamp(data, N, 200);
    if (mprotect(data, N * sizeof(int), PROT_READ))
        return 1;
    mix((int *)primes, "0123456789", data, N);
    clamp(data, N, 200);
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * out[i];
    printf("%lld\n", sum);
    return 0;
}
