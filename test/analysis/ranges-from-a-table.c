// Ranges from a table most likely stay in their row, which a trial checks.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#define COLUMNS 400
#define LEVELS 64
static int bottom[3] = {1, 20, 40}, top[3] = {19, 39, 63};
static double heat[COLUMNS][LEVELS], gain[3] = {0.5, 0.25, 0.125};

int main(void)
{
    for (int c = 0; c < COLUMNS; c++)
        heat[c][0] = 1 + c % 9;
#pragma gp offload
    for (int c = 0; c < COLUMNS; c++)
        for (int zone = 0; zone < 3; zone++)
            for (int k = bottom[zone]; k <= top[zone]; k++)
                heat[c][k] = sqrt(heat[c][k - 1] + gain[zone] * c);
    double total = 0;
    for (int c = 0; c < COLUMNS; c++)
        total += heat[c][LEVELS - 1];
    printf("%.9e\n", total);
    return 0;
}
