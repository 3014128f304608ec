/* unsigned and size_t counters that count down, in the usual idioms, with the value each
   counter has after its loop. */
// RUN: %agree %s
#include <stddef.h>
#include <stdio.h>
#define N 3001
static int a[N];

static void show(const char *name, unsigned long long counter)
{
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%s %lld counter %llu\n", name, sum, counter);
}

static void run(size_t n)
{
    size_t i;
    unsigned u;
#pragma gp offload
    for (i = n; i > 0; i--)
        a[i - 1] = (int)(i % 17);
    show("above-zero", i);
#pragma gp offload
    for (i = n; i-- > 0;)
        a[i] += (int)(i % 5);
    show("test-and-decrement", i);
#pragma gp offload
    for (u = (unsigned)n - 1; u >= 4; u -= 4)
        a[u] += (int)(u % 3);
    show("by-four", u);
#pragma gp offload
    for (i = n - 1; i != (size_t)-1; --i)
        a[i] += (int)(i % 11);
    show("until-wrap", i);
}

int main(void)
{
    run(N);
    return 0;
}
