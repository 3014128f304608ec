// A depth test keeps the owner of each pixel's nearest point.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#define POINTS 30000
#define PIXELS 64
static float range[POINTS], nearest[PIXELS];
static int pixel[POINTS], owner[PIXELS];

int main(void)
{
    for (int p = 0; p < PIXELS; p++)
        nearest[p] = 1e30f;
    for (int i = 0; i < POINTS; i++) {
        pixel[i] = i * 37 % PIXELS;
        range[i] = i * 7919 % 101;
    }
#pragma gp offload
    for (int i = 0; i < POINTS; i++)
        if (range[i] < nearest[pixel[i]]) {
            nearest[pixel[i]] = range[i];
            owner[pixel[i]] = i;
        }
    long owners = 0;
    for (int p = 0; p < PIXELS; p++)
        owners += owner[p];
    printf("%ld\n", owners);
    return 0;
}
