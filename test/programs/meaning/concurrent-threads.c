/* Four threads reach the program's first marked loop together, then repeat it on adjacent
   slices of one array with a shared input and a reduction each. */
// RUN: %agree %s
#include <pthread.h>
#include <stdio.h>
#define THREADS 4
#define SLICE 2503
static int table[SLICE], data[THREADS * SLICE];
static long long totals[THREADS];
static pthread_barrier_t start;

static void *work(void *argument)
{
    int id = *(int *)argument;
    int *mine = data + id * SLICE;
    pthread_barrier_wait(&start);
    for (int round = 0; round < 20; round++) {
        long long sum = 0;
#pragma gp offload
        for (int i = 0; i < SLICE; i++) {
            mine[i] = (mine[i] * 3 + table[i] + id + round) % 10007;
            sum += mine[i];
        }
        totals[id] += sum * (round + 1);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    int ids[THREADS];
    for (int i = 0; i < SLICE; i++)
        table[i] = i * 17 % 101;
    pthread_barrier_init(&start, NULL, THREADS);
    for (int t = 0; t < THREADS; t++) {
        ids[t] = t;
        if (pthread_create(&threads[t], NULL, work, &ids[t]))
            return 1;
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    long long sum = 0;
    for (int i = 0; i < THREADS * SLICE; i++)
        sum += (i + 1LL) * data[i];
    printf("%lld\n%lld %lld %lld %lld\n", sum, totals[0], totals[1], totals[2], totals[3]);
    return 0;
}
