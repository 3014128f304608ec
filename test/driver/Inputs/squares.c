/* One marked loop, in C89. */
#include "squares.h"

static long squares[COUNT];

long sum_of_squares(int count)
{
    long sum = 0;
    int i;
#pragma gp offload
    for (i = 0; i < count; i++) {
        squares[i] = (long)i * i;
        sum += squares[i];
    }
    return sum;
}
