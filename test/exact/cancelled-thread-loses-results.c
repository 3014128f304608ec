// A worker that is cancelled between marked loops leaves its rounds to its cleanup handler and to the thread
// that joins it. It is not cancelled inside the runtime.
// RUN: %agree -D'WAIT=sleep(60)' %s
// RUN: %agree -D'WAIT=fflush(stdout)' %s
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 20000 };
static int tally[N], noted;

static void note(void *unused)
{
    noted = tally[4];
}

static void work(void)
{
    printf("starting ");
    pthread_cancel(pthread_self());
    for (int round = 0; round < 9; round++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            tally[i] += i % 5;
        if (round == 3)
            WAIT;
    }
}

static void *worker(void *unused)
{
    void (*volatile run)(void) = work;
    pthread_cleanup_push(note, NULL);
    run();
    pthread_cleanup_pop(0);
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    printf("%d %d\n", noted, tally[4]);
}
