// Sixteen threads, some of which end early, each keep their own rows on the device and share a table.
// RUN: %agree --exact %s
#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 16,
    COLUMNS = 1001
};

static unsigned rows[THREADS][COLUMNS], table[256], sums[THREADS];

static void *work(void *argument)
{
    const long own = (long)argument;
    for (int step = 0; step < 10; step++) {
        unsigned sum = 0;
#pragma gp offload
        for (int i = 0; i < COLUMNS; i++) {
            rows[own][i] += table[(rows[own][i] + i + own) % 256];
            sum += rows[own][i];
        }
        sums[own] ^= sum;
        if (step == own)
            pthread_exit(NULL);
    }
    return NULL;
}

int main(void)
{
    for (unsigned i = 0; i < 256; i++)
        table[i] = i * 2654435761u;
    pthread_t threads[THREADS];
    for (long k = 0; k < THREADS; k++)
        pthread_create(&threads[k], NULL, work, (void *)k);
    for (long k = 0; k < THREADS; k++) {
        pthread_join(threads[k], NULL);
        printf("%u %u %u\n", sums[k], rows[k][0], rows[k][COLUMNS - 1]);
    }
}
