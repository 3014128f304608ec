// A function that returns 'long double' is no mere arithmetic: it sees the latest values.
// RUN: %agree %s
#include <stdio.h>

static double field[1000];

static long double energy(int count)
{
    long double sum = 0;
    for (int i = 0; i < count; i++)
        sum += field[i];
    return sum;
}

int main(void)
{
    long double total = 0;
    for (int step = 0; step < 3; step++) {
#pragma gp offload
        for (int i = 0; i < 1000; i++)
            field[i] += i;
        total += energy(1000);
    }
    printf("%Lg\n", total);
}
