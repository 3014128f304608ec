// Pointers to structs that hold pointers to rows compile, and are followed.
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

struct Cell {
    int n;
    double *q;
    char flag;
};

int main(void)
{
    int n = 100;
    struct Cell **c = malloc(n * sizeof *c);
    for (int i = 0; i < n; i++) {
        c[i] = malloc(sizeof **c);
        *c[i] = (struct Cell){1, malloc(sizeof(double)), 0};
        c[i]->q[0] = i;
    }
#pragma gp offload
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < c[i]->n; j++)
            c[i]->q[j] *= 2;
        c[i]->flag = c[i]->q[0] > 1;
    }
    printf("%g %d\n", c[5]->q[0], c[5]->flag);
}
