// Where a subscript such as i * ratio sends several stores to one place, the last stays.
// RUN: %agree %s
#include <stdio.h>
#define N 6000
static double fine[N], coarse[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        fine[i] = i * 7919 % 1013;
#pragma gp offload
    for (int i = 0; i < N; i++)
        coarse[(int)(i * 0.3)] = fine[i];
    double total = 0;
    for (int i = 0; i < N; i++)
        total += coarse[i];
    printf("%.9e\n", total);
    return 0;
}
