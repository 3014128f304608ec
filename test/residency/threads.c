// A writer thread gets each snapshot, while the field that it cannot reach stays on the device.
// RUN: %agree --max-up=80000 --max-down=160000 %s
#include "Inputs/field.h"

#include <pthread.h>

static void *write_snapshot(void *snapshot)
{
    report(snapshot);
    return NULL;
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    double *snapshot = malloc(N * sizeof *snapshot);
    for (int round = 0; round < 2; round++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            snapshot[i] = field[i];
        pthread_t writer;
        pthread_create(&writer, NULL, write_snapshot, snapshot);
        for (int step = 0; step < STEPS; step++)
            advance(field);
        pthread_join(writer, NULL);
    }
    free(field);
    free(snapshot);
}
