/* Extreme values with their locations; ties go to the first index under < and to the last under >=. */
// RUN: %agree %s
#include <stdio.h>

#define NY 93
#define NX 111
static double limit[NY][NX], signal[NY * NX];

int main(void)
{
    double smallest = 1e300, largest = -1.0;
    int at_x = -1, at_y = -1, last = -1, best = 0;
    long sum = 0;
    int row_best[NY];

    for (int p = 0; p < NY * NX; p++) {
        limit[p / NX][p % NX] = 0.5 + ((p + 77) * 389 % 1013) * 0.125;
        signal[p] = 1.0 + (p * 211 + 5) % 997;
    }
#pragma gp offload
    for (int y = 0; y < NY; y++)
        for (int x = 0; x < NX; x++)
            if (limit[y][x] < smallest) {
                smallest = limit[y][x];
                at_x = x;
                at_y = y;
            }
#pragma gp offload
    for (int p = 0; p < NY * NX; p++)
        if (signal[p] >= largest) {
            largest = signal[p];
            last = p;
        }
#pragma gp offload
    for (int p = 1; p < NY * NX; p++)
        if (signal[p] > signal[best])
            best = p;
#pragma gp offload
    for (int y = 0; y < NY; y++) {
        int pick = 0;
        for (int x = 1; x < NX; x++)
            pick = limit[y][x] > limit[y][pick] ? x : pick;
        row_best[y] = pick;
    }
    for (int y = 0; y < NY; y++)
        sum += row_best[y] * (y + 1);
    printf("min %.10e at %d %d\n", smallest, at_y, at_x);
    printf("max %.10e first %d last %d\nrows %ld\n", largest, best, last, sum);
    return 0;
}
