// The host works out a subscript's invariant parts before the loop. If no iteration would have, the program
// sees no trap, no exception flag and no errno.
// RUN: %agree --host-allowed %s
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { N = 1000 };
static int in[N], out[N];
static char is_moving[N];

static void delay(double distance, double speed, long far, long pace)
{
#pragma gp offload
    for (int i = 100; i < N; i++)
        out[i] = is_moving[i] ? in[i - (int)(distance / speed)] + in[i - (int)sqrt(speed - 1)] + in[i - far / pace]
                              : in[i];
}

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++)
        in[i] = i;
    errno = 0;
    delay(5, argc - 1, LONG_MIN + argc - 1, -argc);
    int error = errno;
    printf("%d %d %d\n", out[500], error, fetestexcept(FE_INVALID | FE_DIVBYZERO));
    feenableexcept(FE_INVALID | FE_DIVBYZERO);
    delay(5, argc - 1, 1, argc - 1);
    printf("%d\n", out[500]);
}
