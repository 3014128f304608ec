/* A helper leaves the time loop by longjmp; the arrays must then hold the latest step, and
   changes made afterwards must be seen when the loop is entered again. */
// RUN: %agree %s
#include <setjmp.h>
#include <stdio.h>
#define N 4000
static int now[N], next[N];
static jmp_buf stop;

static void check(int step, int limit)
{
    if (step == limit)
        longjmp(stop, 1);
}

static void simulate(int limit)
{
    for (int step = 0; step < 100; step++) {
#pragma gp offload
        for (int i = 1; i < N - 1; i++)
            next[i] = (now[i - 1] + 2 * now[i] + now[i + 1] + step) % 1013;
        check(step, limit);
#pragma gp offload
        for (int i = 1; i < N - 1; i++)
            now[i] = next[i];
    }
}

static void attempt(int limit)
{
    if (setjmp(stop) == 0)
        simulate(limit);
    long long a = 0, b = 0;
    for (int i = 0; i < N; i++) {
        a += (i + 1LL) * now[i];
        b += (i + 1LL) * next[i];
    }
    printf("%lld %lld\n", a, b);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        now[i] = i * 7 % 101;
    attempt(9);
    now[N / 2] += 500;
    attempt(4);
    attempt(-1);
    return 0;
}
