// A loop that is known never to run is no error.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int a[8];

int main(void)
{
    int i;
#pragma gp offload
    for (i = 3; i < 0; i++)
        a[i] = 1;
#pragma gp offload
    for (int k = 0; k < 8; k++)
        a[k] += i;
    printf("%d\n", a[3]);
}
