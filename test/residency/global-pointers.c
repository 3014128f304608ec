// Fields behind global pointers, set up, swapped and freed by functions without parameters.
// RUN: %agree --max-up=81000 --max-down=1000 %s
#include "Inputs/field.h"

double *now, *next;
int size;

static void set_up(void)
{
    size = N;
    now = calloc(size, sizeof *now);
    next = calloc(size, sizeof *next);
}

void set_ends(void)
{
    now[0] = now[size - 2];
    now[size - 1] = now[1] + 1;
}

void step(void)
{
#pragma gp offload
    for (int i = 1; i < size - 1; i++)
        next[i] = (now[i - 1] + now[i + 1]) / 2;
    double *spare = now;
    now = next;
    next = spare;
}

void tear_down(void)
{
    free(now);
    free(next);
}

int main(void)
{
    set_up();
    for (int count = 0; count < STEPS; count++) {
        set_ends();
        step();
    }
    printf("%g\n", now[2]);
    tear_down();
}
