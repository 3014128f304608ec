// Memory that outlives its iteration, piles up, or belongs to the host cannot be a thread's own.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdlib.h>

void f(int n, double **rows, double *y)
{
    // CHECK: error: cannot offload this loop: it stores the address of 'allocation' in 'rows'
#pragma gp offload
    for (int i = 0; i < n; i++)
        rows[i] = malloc(8 * n);
    // CHECK: error: cannot offload this loop: it frees memory that its iteration did not allocate
#pragma gp offload
    for (int i = 0; i < n; i++)
        free(rows[i]);
    // CHECK: error: cannot offload this loop: an inner loop allocates memory and keeps it
#pragma gp offload
    for (int i = 0; i < n; i++) {
        double *own[4];
        for (int j = 0; j < 4; j++)
            *(own[j] = malloc(8)) = j;
        y[i] = *own[0];
    }
    // CHECK: error: cannot offload this loop: an inner loop allocates memory and keeps it
#pragma gp offload
    for (int i = 0; i < n; i++) {
        double *old = NULL;
        for (int j = 0; j < 4; j++) {
            double *new = malloc(8);
            *new = j;
            y[i] += old ? *old : 0;
            free(old);
            old = new;
        }
        free(old);
    }
}
