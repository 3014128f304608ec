// A selection carries along part of an array, and leaves the rest.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double points[500][3];

int main(void)
{
    for (int i = 0; i < 1500; i++)
        points[i / 3][i % 3] = i * 53 % 997;
    double least = 1e9, place[4] = {0, 0, 0, 42};
#pragma gp offload
    for (int i = 0; i < 500; i++)
        if (points[i][0] + points[i][1] < least) {
            least = points[i][0] + points[i][1];
            for (int d = 0; d < 3; d++)
                place[d] = points[i][d];
        }
    printf("%g %g %g %g\n", least, place[0], place[2], place[3]);
}
