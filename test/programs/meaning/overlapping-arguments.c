/* One function called with separate, identical and shifted pointers; each call must give
   the answer of running the iterations in order. */
// RUN: %agree --host-allowed %s
#include <stdio.h>
#define N 5000
static unsigned a[N + 8], b[N + 8];

static void scale(unsigned *out, const unsigned *in, int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        out[i] = in[i] * 3u + (unsigned)i;
}

static void show(const char *name)
{
    unsigned long long sum = 0;
    for (int i = 0; i < N + 8; i++) {
        sum += (i + 1ull) * (a[i] % 65521 + 2 * (b[i] % 65521));
        a[i] = (unsigned)i % 19;
        b[i] = (unsigned)i % 23;
    }
    printf("%s %llu\n", name, sum);
}

int main(void)
{
    show("start");
    scale(a, b, N);
    show("separate");
    scale(a, a, N);
    show("identical");
    scale(a + 1, a, N);
    show("ahead");
    scale(a, a + 3, N);
    show("behind");
    scale(a + N / 2, a, N / 2);
    show("adjacent");
    scale(a + N / 2 - 1, a, N / 2);
    show("one-shared");
    return 0;
}
