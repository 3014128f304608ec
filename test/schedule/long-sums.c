// A long sum is shared out when the sums themselves are too few.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree %s
#include "Inputs/data.h"

enum { DAYS = 700, GAUGES = 20, STEPS = 60 };
static double rain[DAYS][GAUGES], season[GAUGES], kernel[STEPS], response[STEPS];

int main(void)
{
    FILL(rain, 1), FILL(season, 2), FILL(kernel, 3), FILL(response, 4);
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: 'season' is a reduction (+), in 256 parts for each sum
    for (int gauge = 0; gauge < GAUGES; gauge++)
        for (int day = 0; day < DAYS; day++)
            season[gauge] += rain[day][gauge];
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: 'response' is a reduction (+)
    for (int t = 1; t < STEPS; t++)
        for (int lag = 0; lag < t; lag++)
            response[t] -= 0.1 * kernel[lag] * response[t - lag - 1];
    for (int i = 0; i < GAUGES; i++)
        printf("%.9e %.9e\n", season[i], response[3 * i]);
}
