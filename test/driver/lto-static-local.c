// A loop that is finished at link time reaches a static local variable, also under -flto.
// RUN: %fresh && %gpcc -fgp-sim -O2 -flto -c %s -o loop.o && %gpcc -O2 -flto -DROUTINE -c %s -o routine.o
// RUN: %gpcc -O2 -flto -Wl,--gc-sections loop.o routine.o %main -o program && %check ./program
#include "Inputs/squares.h"

#pragma gp routine
long square(int i);

#ifdef ROUTINE
long square(int i)
{
    static long factor = 1;
    return factor * i * i;
}
#else
long sum_of_squares(int count)
{
    long sum = 0;
#pragma gp offload
    for (int i = 0; i < count; i++)
        sum += square(i);
    return sum;
}
#endif
