/* qsort reorders an array of structs every few steps, and sorts an index array with a comparator
   that reads a global array last written by an offloaded loop. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

#define N 2111
typedef struct { int id, cell; double load; } walker;
static int score[N];

static int by_cell(const void *pa, const void *pb)
{
    const walker *a = pa, *b = pb;
    return a->cell != b->cell ? a->cell - b->cell : a->id - b->id;
}

static int by_score(const void *pa, const void *pb)
{
    int a = *(const int *)pa, b = *(const int *)pb;
    return score[a] != score[b] ? score[b] - score[a] : a - b;
}

int main(void)
{
    walker *w = malloc(N * sizeof *w);
    int rank[N];
    double sum = 0;
    long order = 0;

    for (int i = 0; i < N; i++) {
        w[i] = (walker){i, i * 17 % 301, 1.0};
        rank[i] = i;
    }
    for (int step = 1; step <= 22; step++) {
#pragma gp offload
        for (int i = 0; i < N; i++) {
            w[i].cell = (w[i].cell + w[i].id % 11 + step) % 301;
            w[i].load = 0.9 * w[i].load + 0.001 * i;
            score[i] += w[i].cell;
        }
        if (step % 5 == 0)
            qsort(w, N, sizeof *w, by_cell);
    }
    qsort(rank, N, sizeof *rank, by_score);
    for (int i = 0; i < N; i++) {
        sum += w[i].load * (w[i].id % 59 + 1);
        order += (long)rank[i] * (i % 59 + 1);
    }
    printf("load %.10e\norder %ld leader %d\n", sum, order, rank[0]);
    free(w);
    return 0;
}
