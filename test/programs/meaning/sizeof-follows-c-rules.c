/* sizeof inside the loop: character literals, comparisons and conditionals have type int,
   and an array declared outside the loop keeps its full size. */
// RUN: %agree %s
#include <stdio.h>
#define N 1000
#define KINDS 7
static int size[KINDS][N];

int main(void)
{
    short table[37];
    char low = 3, high = 9;
    for (int k = 0; k < 37; k++)
        table[k] = (short)(k * k);
#pragma gp offload
    for (int i = 0; i < N; i++) {
        size[0][i] = (int)sizeof('a') + i;
        size[1][i] = (int)sizeof(i < 5) + i;
        size[2][i] = (int)sizeof(!i) + (int)sizeof(i && low);
        size[3][i] = (int)sizeof(i & 1 ? low : high) * (i & 1 ? low : high);
        size[4][i] = table[i % (sizeof table / sizeof table[0])];
        size[5][i] = (int)sizeof "seven!" + "seven!"[i % 7];
        size[6][i] = (int)sizeof(low + high) + (int)sizeof size[0];
    }
    for (int k = 0; k < KINDS; k++) {
        long long sum = 0;
        for (int i = 0; i < N; i++)
            sum += (i + 1LL) * size[k][i];
        printf("kind %d: %lld\n", k, sum);
    }
    return 0;
}
