/* The pragma under #if, after a label, as the body of an unbraced if with an else, and split
   over lines; look-alikes in dead code, comments and strings mark nothing. */
// RUN: %agree %s
#include <stdio.h>
#define N 2000
static int a[N];

static void step(int flag)
{
    if (flag)
#pragma gp offload
        for (int i = 0; i < N; i++)
            a[i] += i % 3;
    else
        a[7] += 1000;
}

int main(void)
{
    int rounds = 0;
#if N > 100
#pragma gp offload
#endif
    for (int i = 0; i < N; i++)
        a[i] = i % 13;
again:
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] += rounds;
    if (++rounds < 3)
        goto again;
    step(1);
    step(0);
  #  pragma   gp \
        offload // doubles every element
    for (int i = 0; i < N; i++)
        a[i] *= 2;
#if 0
#pragma gp offload
#endif
    for (int i = 1; i < N; i++)
        a[i] = (a[i] + a[i - 1] * a[i - 1]) % 1009;
    /*
#pragma gp offload
    */
    for (int i = 0; i < 2; i++)
        puts("#pragma gp offload");
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * a[i];
    printf("%lld line %d\n", sum, __LINE__);
    return 0;
}
