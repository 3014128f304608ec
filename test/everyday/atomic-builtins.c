// gcc's atomic updates are updates like any other. With other threads about, the original loop keeps them atomic.
// RUN: %agree %s
// RUN: %agree --host-allowed -DTHREADS %s
#include <pthread.h>
#include <stdio.h>

enum { N = 30000 };
static int bins[16], chosen[N];
static unsigned char flags[16];

static void *tally(void *unused)
{
#pragma gp offload
    for (int i = 0; i < N; i++) {
        __sync_fetch_and_add(&bins[i * i % 16], 2);
        __atomic_sub_fetch(bins + i % 7, 1, __ATOMIC_RELAXED);
        __atomic_fetch_or(&flags[i * i % 16], 1 << i % 5, __ATOMIC_SEQ_CST);
    }
    return unused;
}

int main(void)
{
#ifdef THREADS
    pthread_t other;
    pthread_create(&other, NULL, tally, NULL);
    tally(NULL);
    pthread_join(other, NULL);
#else
    tally(NULL);
#endif
    long count = 0;
#pragma gp offload
    for (int i = 0; i < N; i++)
        if (i % 11 == 3)
            chosen[__sync_fetch_and_add(&count, 1)] = i;
    for (int k = 0; k < 16; k++)
        printf("%d %d %d %ld\n", bins[k], flags[k], chosen[k * 100], count);
}
