/* Loops with <=, != and reversed conditions, steps other than one, negative starts and
   bounds near the ends of int, with the counter's value after each. */
// RUN: %agree %s
#include <limits.h>
#include <stdio.h>
#define N 4001
static int a[N];

static void show(const char *name, long long counter)
{
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%s %lld counter %lld\n", name, sum, counter);
}

static void run(int n, int step)
{
    int i;
#pragma gp offload
    for (i = 2; i <= n - 1; i += 3)
        a[i] += i % 7;
    show("inclusive", i);
#pragma gp offload
    for (i = 0; i != n - 1; i += 8)
        a[i] += 2;
    show("not-equal", i);
#pragma gp offload
    for (i = -1999; n / 2 > i; i = i + step)
        a[i + 2000] += i / 4 + i % 5;
    show("negative-start", i);
#pragma gp offload
    for (i = n - 1; i >= 0; i -= step)
        a[i] += 5;
    show("downward", i);
#pragma gp offload
    for (i = INT_MAX - n; i < INT_MAX; ++i)
        a[INT_MAX - 1 - i] += i % 9;
    show("top-of-int", i);
#pragma gp offload
    for (i = -2000000000; i < 2000000000; i += 1000000)
        a[i / 1000000 + 2000] += 1;
    show("wide-span", i);
}

int main(void)
{
    run(N, 7);
    return 0;
}
