// A goto may pass a declaration, which C++ forbids.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

static int steps(int n)
{
    int count = 0;
again:
    if (n == 1)
        goto end;
    int half = n / 2, parts[2] = {half, 3 * n + 1};
    struct { int next; } state = {parts[n % 2]};
    n = state.next;
    count++;
    goto again;
end:
    return count;
}

KERNEL(kernel)
{
    int one = *(int *)memory + 1;
    SHOW(steps(27 * one));
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            if (j > i)
                goto new;
            if (i == 3)
                goto out;
            double product = i * j;
            SHOW(product);
        }
    new:;
    }
out:
    if (one)
        goto inside;
    for (int k = 5; one < 3; one++) {
        char word[] = "hi";
        SHOW(k + word[1]);
    inside:
        k = one;
    }
    int counted = 2 * ({ int n = 0; more: if (++n < 4) goto more; n; });
    SHOW(counted);
}
