// Boxes of a fixed size, each filled as far as the data says.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fill[50];
static double atoms[400];

int main(void)
{
    for (int box = 0; box < 50; box++)
        fill[box] = box % 9;
#pragma gp offload
    for (int box = 0; box < 50; box++)
        for (int at = 8 * box, i = 0; i < fill[box]; i++, at++)
            atoms[at] = atoms[at] / 2 + box + i;
    printf("%g %g\n", atoms[71], atoms[392]);
}
