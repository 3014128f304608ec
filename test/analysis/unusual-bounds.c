// A real bound, and two indices that walk towards each other.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int x[101];
int n = 101;

int main(void)
{
    int i, j;
#pragma gp offload
    for (i = 0; i < n * 0.555; i++)
        x[i] = i + 1;
    printf("%d\n", i);
#pragma gp offload
    for (i = 0, j = n - 1; i < j; i++, j--) {
        int kept = x[i];
        x[i] = x[j];
        x[j] = kept;
    }
    printf("%d %d %d %d\n", i, j, x[44], x[100]);
}
