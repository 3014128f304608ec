/* Per-iteration random streams, a binary search returning a pointer into a table, memset and memcpy
   on local arrays, and an assert and an error exit that never fire. */
// RUN: %agree %s
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POINTS 517
#define SAMPLES 6011
typedef struct { double energy, channel[3]; } point;
typedef struct { int length; point *points; } table;

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (*state >> 11) * 0x1p-53;
}

static const point *bracket(table t, double energy)
{
    int lo = 0, hi = t.length - 1;
    if (energy > t.points[hi].energy) {
        fprintf(stderr, "energy %g is off the table\n", energy);
        exit(1);
    }
    while (hi - lo > 1) {
        int mid = (lo + hi) / 2;
        *(t.points[mid].energy > energy ? &hi : &lo) = mid;
    }
    return t.points + lo;
}

int main(void)
{
    table t = {POINTS, malloc(POINTS * sizeof(point))};
    static double result[SAMPLES][3];
    double sum = 0, mean = 0;

    for (int p = 0; p < POINTS; p++) {
        double s = p / (POINTS - 1.0);
        t.points[p] = (point){s * s, {1.0 + p % 7, 2.0 + s, 5.0 - s}};
    }
#pragma gp offload
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t state = 0x2545f4914f6cdd1dULL * (i + 1);
        double acc[3];
        memset(acc, 0, sizeof acc);
        for (int draw = 0; draw <= i % 4; draw++) {
            double energy = uniform(&state);
            const point *p = bracket(t, energy);
            double f = (energy - p->energy) / (p[1].energy - p->energy);
            assert(f >= 0.0 && f <= 1.0);
            for (int c = 0; c < 3; c++)
                acc[c] += (1 - f) * p->channel[c] + f * (p + 1)->channel[c];
        }
        memcpy(result[i], acc, sizeof acc);
        mean += acc[0] / SAMPLES;
    }
    for (int i = 0; i < SAMPLES; i++)
        sum += (i % 81 + 1) * (result[i][0] + 2 * result[i][1] + 3 * result[i][2]);
    printf("samples %.10e\nmean %.10e\n", sum, mean);
    free(t.points);
    return 0;
}
