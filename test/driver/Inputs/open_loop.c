/* Like squares.c, but the loop calls a function of another file. */
#include "squares.h"

#pragma gp routine
long square(int x);

long sum_of_squares(int count)
{
    long sum = 0;
#pragma gp offload
    for (int i = 0; i < count; i++)
        sum += square(i);
    return sum;
}
