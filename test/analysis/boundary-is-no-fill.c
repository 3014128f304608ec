// Setting a few elements through a list does not make a field work space: its values pass between steps.
// RUN: %agree --exact --host-allowed %s
#include <stdio.h>

static double u[100], v[100], probe[20];
static int boundary[] = {0, 50, 99}, neighbour[100];

static void evolve(int cells, int fixed)
{
#pragma gp offload
    for (int step = 0; step < 20; step++) {
        for (int b = 0; b < fixed; b++)
            u[boundary[b]] = 1;
        for (int i = 0; i < cells; i++)
            v[i] = u[neighbour[i]] / 2;
        for (int i = 0; i < cells; i++)
            u[i] = v[i] + 1;
        probe[step] = u[30];
    }
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 100; i++)
        neighbour[i] = (i + 1) % 100;
    evolve(99 + argc, 2 + argc);
    printf("%a\n", probe[19]);
#pragma gp offload
    for (int step = 0; step < 20; step++) {
        u[boundary[step % 3]] = step;
        for (int i = 1; i < 99; i++)
            v[i] = u[i - 1] - u[i + 1];
        for (int i = 1; i < 99; i++)
            u[i] = v[i];
    }
    printf("%a\n", u[40]);
}
