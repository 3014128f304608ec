/* Arrays, bounds and a reduction target reached through chains of struct pointers, beside
   members (a FILE *, a name, a null pointer) that the loops never follow. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

typedef double triple[3];
struct species { char label[4]; double mass; };
struct swarm { int count; int *type; triple *pos, *mom; double *optional; };
struct world {
    FILE *log;
    const char *name;
    struct swarm *swarm;
    struct species *species;
    double dt, kinetic;
};

static void drift(struct world *w)
{
#pragma gp offload
    for (int i = 0; i < w->swarm->count; i++) {
        double step = w->dt / w->species[w->swarm->type[i]].mass;
        if (w->swarm->optional)
            step *= w->swarm->optional[i];
        for (int d = 0; d < 3; d++)
            w->swarm->pos[i][d] += step * w->swarm->mom[i][d];
    }
}

static void measure(struct world *w)
{
    w->kinetic = 0.0;
#pragma gp offload
    for (int i = 0; i < w->swarm->count; i++) {
        const double *p = w->swarm->mom[i];
        w->kinetic += 0.5 * (p[0] * p[0] + p[1] * p[1] + p[2] * p[2]) / w->species[w->swarm->type[i]].mass;
    }
}

int main(void)
{
    const int n = 2203;
    struct species table[] = {{"H", 1.0}, {"He", 4.0}, {"Li", 6.9}};
    struct swarm s = {n, malloc(n * sizeof(int)), calloc(n, sizeof(triple)), malloc(n * sizeof(triple)), NULL};
    struct world w = {stdout, "swarm", &s, table, 0.1, 0.0};
    double sum = 0;

    for (int i = 0; i < n; i++) {
        s.type[i] = i * 5 % 3;
        for (int d = 0; d < 3; d++)
            s.mom[i][d] = 0.5 + ((i + 4 * d) % 19) * 0.1;
    }
    drift(&w);
    measure(&w);
    for (int i = 0; i < n; i++)
        sum += (i % 37 + 1) * (s.pos[i][0] + 2 * s.pos[i][1] + 3 * s.pos[i][2]);
    fprintf(w.log, "%s positions %.10e\nkinetic %.10e\n", w.name, sum, w.kinetic);
    free(s.type);
    free(s.pos);
    free(s.mom);
    return 0;
}
