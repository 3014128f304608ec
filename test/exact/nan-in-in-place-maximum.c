// A maximum that takes a NaN and drops it again has gcc's value, though the loop works in place.
// RUN: %agree --host-allowed %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

int main(void)
{
    const int n = 1000000;
    double *level = malloc(n * sizeof *level), peak = 0;
    for (int i = 0; i < n; i++)
        level[i] = n - i;
    level[n - 1000] = NAN; /* a missing sample */
#pragma gp offload
    for (int i = 0; i < n; i++) {
        level[i] *= 0.5;
        peak = MAX(peak, level[i]);
    }
    printf("%.9e\n", peak);
    return 0;
}
