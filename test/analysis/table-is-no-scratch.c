// Branches on data do not make an array whose values pass between iterations look like work space.
// RUN: %agree --exact --host-allowed %s -fgp-fallback
#include <stdio.h>

static int table[64][64], row[65], weight[64], total[64];

int main(void)
{
    for (int i = 0; i < 64; i++)
        weight[i] = i % 5;
#pragma gp offload
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < 64; j++)
            if (i == 0)
                table[i][j] = 1;
            else if (weight[j] > 1)
                table[i][j] = table[i - 1][j] + weight[i];
            else
                table[i][j] = table[i - 1][63 - j];
#pragma gp offload
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < 64; j++) {
            row[j] = i + j;
            if (weight[j] > 1)
                total[i] += row[j + 1];
        }
    printf("%d %d\n", table[63][7], total[40]);
}
