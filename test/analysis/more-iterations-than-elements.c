// A scatter into fewer elements than it has iterations has duplicates, and the last wins.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int slots[8], keys[200];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < 200; i++)
        keys[i] = i * 7;
#pragma gp offload
    for (int i = 0; i < 200; i++)
        slots[keys[i] % 8] = i;
    printf("%d %d\n", slots[0], slots[5]);
}
