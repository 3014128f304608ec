/* What the cases of series_cases.py call. */
#include <stdio.h>
#include <stdlib.h>

enum {
    LENGTH = 400
};

static int last_case, only_case;
static unsigned bias = 3;

static unsigned *filled(unsigned salt)
{
    unsigned *array = malloc(LENGTH * sizeof *array);
    for (unsigned i = 0; i < LENGTH; i++)
        array[i] = (i + salt) * 2654435761u >> 7;
    return array;
}

static void show(unsigned *array)
{
    unsigned sum = 0;
    for (int i = 0; i < LENGTH; i++)
        sum = 31 * sum + array[i];
    printf("%u\n", sum);
    free(array);
}

static unsigned dot(int n, const unsigned *x, const unsigned *y)
{
    unsigned sum = bias;
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum / 2;
}

static void add_scaled(int n, unsigned factor, const unsigned *x, unsigned *y)
{
    int i;
    factor |= 1;
#pragma gp offload
    for (i = 0; i < n; i++)
        y[i] += factor * x[i];
}

static unsigned project(int n, const unsigned *x, unsigned *y)
{
    unsigned length = dot(n, x, y);
    add_scaled(n, length, x, y);
    return length;
}

static unsigned poke(unsigned *array)
{
    bias++;
    return array[2]++;
}
