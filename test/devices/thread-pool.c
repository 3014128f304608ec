// More callers than the pool has offers each get their work done, by no more threads than they asked for, while
// helpers fall asleep and wake. An exit does not wait for work in progress.
// RUN: %gcc -O2 %s %runtime -o %t && %t
#include "Inputs/harness.h"
#include "devices/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    CALLERS = 20,
    ITEMS = 40
};

typedef struct {
    atomic_int next, calls;
    int done[ITEMS];
} Items;

static void work(void *argument, int member)
{
    Items *items = argument;
    items->calls++;
    for (int item; (item = items->next++) < ITEMS;) {
        if (random_below(100) == 0)
            usleep(300);
        items->done[item]++;
    }
}

static void *call(void *unused)
{
    for (int round = 0; round < 200; round++) {
        Items items = {0};
        int threads = 1 + round % 5;
        (round % 2 ? gpcc_work_together : gpcc_compute_together)(work, &items, threads);
        EXPECT(items.calls <= threads);
        for (int item = 0; item < ITEMS; item++)
            EXPECT(items.done[item] == 1);
    }
    return unused;
}

static void exit_from_helper(void *unused, int member)
{
    if (member > 0)
        exit(0);
    pause();
}

int main(void)
{
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        EXPECT(pthread_create(&callers[i], NULL, call, NULL) == 0);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    usleep(20000);
    gpcc_compute_together(exit_from_helper, NULL, 2);
    return 1;
}
