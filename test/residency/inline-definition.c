// Data stays across the marked loops of an inline function that has no external definition.
// RUN: %agree --max-up=81000 --max-down=1000 %s
#include <stdio.h>

double field[10000];

inline void step(double *a, int time)
{
#pragma gp offload
    for (int i = 0; i < 10000; i++)
        a[i] += i + time;
}

int main(void)
{
    for (int time = 0; time < 10; time++)
        step(field, time);
    printf("%g\n", field[77]);
}
