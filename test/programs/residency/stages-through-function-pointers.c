/* Stages dispatched through a table of function pointers; host stages change a coefficient table,
   a global scalar and part of the field between the offloaded ones. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define N 5101
typedef struct { double *prey, *hunter; int step; } model;
typedef void (*stage)(model *);
static double season[6] = {1.0, 1.1, 1.2, 1.1, 0.9, 0.8};
static double dt = 0.02;

static double births(int i) { return dt * season[i % 6]; }

static void grow(model *m)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        m->prey[i] *= 1.0 + births(i) - 0.5 * dt * m->hunter[i];
}

static void hunt(model *m)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        m->hunter[i] *= 1.0 + dt * (0.4 * m->prey[i] - 0.7);
}

static void weather(model *m)
{
    season[m->step % 6] += 0.01;
    if (m->step == 30)
        dt *= 0.5;
}

static void harvest(model *m)
{
    if (m->step % 16 == 15)
        for (int i = 2000; i < 2100; i++)
            m->prey[i] *= 0.5;
}

int main(void)
{
    stage schedule[] = {grow, weather, hunt, harvest};
    model m = {malloc(N * sizeof(double)), malloc(N * sizeof(double)), 0};
    double sp = 0, sh = 0;

    for (int i = 0; i < N; i++) {
        m.prey[i] = 1.0 + (i % 19) * 0.1;
        m.hunter[i] = 1.5 + (i % 7) * 0.1;
    }
    for (m.step = 0; m.step < 55; m.step++)
        for (size_t s = 0; s < sizeof schedule / sizeof *schedule; s++)
            schedule[s](&m);
    for (int i = 0; i < N; i++) {
        sp += m.prey[i] * (i % 71 + 1);
        sh += m.hunter[i] * (i % 71 + 1);
    }
    printf("prey %.10e\nhunters %.10e\n", sp, sh);
    free(m.prey);
    free(m.hunter);
    return 0;
}
