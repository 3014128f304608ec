// The first iteration that finds something wins.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    int first = -1;
#pragma gp offload
    for (int i = 0; i < 5000; i++)
        if (first < 0 && i * 37 % 1001 == 500)
            first = i;
    printf("%d\n", first);
}
