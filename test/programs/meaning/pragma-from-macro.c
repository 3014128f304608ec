/* The pragma comes from _Pragma: alone in a macro, with the loop header, and with whole
   loops, two of them on one source line. */
// RUN: %agree %s
#include <stdio.h>
#define N 3000
#define OFFLOAD _Pragma("gp offload")
#define DIRECTIVE(words) _Pragma(#words)
#define EACH(i, n) OFFLOAD for (int i = 0; i < (n); i++)
#define ADD_TO(array, amount) do { EACH(k, N) (array)[k] += (amount); } while (0)
static int a[N];
static long long b[N];

int main(void)
{
    OFFLOAD
    for (int i = 0; i < N; i++)
        a[i] = i % 29;
    DIRECTIVE(gp offload)
    for (int i = 0; i < N; i++)
        b[i] = 3LL * a[i];
    EACH(j, N / 2) {
        a[2 * j] += j;
    }
    ADD_TO(a, k % 3); ADD_TO(b, a[k]);
    long long x = 0, y = 0;
    for (int i = 0; i < N; i++) {
        x += (i + 1LL) * a[i];
        y += (i + 1LL) * b[i];
    }
    printf("%lld %lld\n", x, y);
    return 0;
}
