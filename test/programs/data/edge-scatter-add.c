/* An edge loop that adds to one node and subtracts from the other, directly and through a helper. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define NODES 1409
#define EDGES 6007
typedef struct { int from, to; double conductance; } edge;
typedef struct { double level, inflow; int degree; } node;

static void tally(double *bins, int where, double amount) { bins[where] += amount; }

int main(void)
{
    edge *e = malloc(EDGES * sizeof *e);
    node *v = malloc(NODES * sizeof *v);
    double *heat = calloc(NODES, sizeof *heat), si = 0, sh = 0;
    long sd = 0;

    for (int n = 0; n < NODES; n++)
        v[n] = (node){1.0 + n % 13, 200.0, 0};
    for (int k = 0; k < EDGES; k++)
        e[k] = (edge){k % NODES, (k * k + 3) % NODES, 0.2 + 0.1 * (k % 4)};
#pragma gp offload
    for (int k = 0; k < EDGES; k++) {
        node *a = &v[e[k].from], *b = &v[e[k].to];
        double flow = e[k].conductance * (a->level - b->level);
        a->inflow -= flow;
        b->inflow += flow;
        a->degree++;
        b->degree++;
        tally(heat, e[k].to, flow * flow);
    }
    for (int n = 0; n < NODES; n++) {
        si += v[n].inflow * (n % 63 + 1);
        sh += heat[n] * (n % 63 + 1);
        sd += v[n].degree * (n % 63 + 1);
    }
    printf("inflow %.10e\nheat %.10e\ndegree %ld\n", si, sh, sd);
    free(e);
    free(v);
    free(heat);
    return 0;
}
