// A sweep round a ring, with a mask for its neighbour, runs in order.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#define N 4096
static double phi[N], charge[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        charge[i] = i * 31 % 101 / 101.0;
#pragma gp offload
    for (int i = 0; i < N; i++)
        phi[i] = 0.5 * phi[(i - 1) & (N - 1)] + charge[i];
    double energy = 0;
    for (int i = 0; i < N; i++)
        energy += phi[i] * charge[i];
    printf("%.9e\n", energy);
    return 0;
}
