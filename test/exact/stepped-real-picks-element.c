// The last digits of a running real choose an element, so they must be gcc's.
// RUN: %agree --exact %s
#include <stdio.h>

enum { N = 4000 };
static int table[N / 10 + 2], stretched[N];

int main(void)
{
    for (int k = 0; k < N / 10 + 2; k++)
        table[k] = k * 7919 % 1013;
    double position = 0;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        stretched[i] = table[(int)position];
        position += 0.1;
    }
    long total = 0;
    for (int i = 0; i < N; i++)
        total += (long)stretched[i] * (i % 7 + 1);
    printf("%ld %a\n", total, position);
}
