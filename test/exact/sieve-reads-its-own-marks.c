// A sieve sees the marks of earlier iterations.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#define N 4000
static char struck[N];

int main(void)
{
    int primes = 0;
#pragma gp offload
    for (int p = 2; p < N; p++)
        if (!struck[p]) {
            primes++;
            for (int multiple = 2 * p; multiple < N; multiple += p)
                struck[multiple] = 1;
        }
    printf("%d primes\n", primes);
    return 0;
}
