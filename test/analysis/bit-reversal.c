// An index that is built bit by bit from the loop's own passes its check.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int x[256];

int main(void)
{
    for (int i = 0; i < 256; i++)
        x[i] = i;
#pragma gp offload
    for (unsigned i = 0; i < 256; i++) {
        unsigned j = 0;
        for (unsigned bit = 1; bit < 256; bit <<= 1)
            j = j << 1 | !!(i & bit);
        if (j > i) {
            int kept = x[i];
            x[i] = x[j];
            x[j] = kept;
        }
    }
    printf("%d %d\n", x[1], x[200]);
}
