// What a marked loop reaches only through a pointer to a function is kept current too.
// RUN: %agree --exact %s
#include <stdio.h>

static double factors[4] = {1, 2, 3, 4}, offset, history[100];

static double weigh(int i)
{
    history[i] += offset;
    return factors[i % 4] + history[i];
}

static void step(double (*f)(int), double *y)
{
#pragma gp offload
    for (int i = 0; i < 100; i++)
        y[i] += f(i);
}

int main(void)
{
    static double y[100];
    for (int time = 0; time < 6; time++) {
        step(weigh, y);
        factors[time % 4] += history[time];
        offset++;
        fflush(stdout);
        printf("%g\n", y[time] + weigh(time));
    }
}
