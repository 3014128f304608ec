// A long that the loop narrows is narrowed where the host works out subscripts and bounds, too.
// RUN: %agree --exact %s
#include <stdio.h>

int table[29], out[300];

static void fill(long seed)
{
#pragma gp offload
    for (int i = 0; i < (unsigned char)seed; i++)
        out[i] = table[(unsigned)seed % 29] + table[(short)seed / 2000] + i;
}

int main(void)
{
    for (int i = 0; i < 29; i++)
        table[i] = 1000 * i;
    fill(0x700012345L);
    printf("%d %d %d\n", out[0], out[0x44], out[0x45]);
}
