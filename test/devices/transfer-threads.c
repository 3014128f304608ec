// More threads than there are buffers can transfer at once, each on its own stream.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %t sim
// RUN: %if cuda %{ %t cuda %}
#include "Inputs/harness.h"

#include <pthread.h>

enum {
    THREADS = 40,
    SIZE = 1100000
};

static void *round_trips(void *number)
{
    DeviceStream *own;
    void *memory;
    MUST(gpcc_thread_stream(device, &own));
    EXPECT(own != stream);
    MUST(operations->allocate(device, SIZE, &memory));
    char *sent = malloc(SIZE), *received = malloc(SIZE);
    for (int round = 0; round < 5; round++) {
        memset(sent, (int)(size_t)number * 5 + round, SIZE);
        MUST(gpcc_transfer(own, TRANSFER_UP, sent, memory, SIZE));
        MUST(gpcc_transfer(own, TRANSFER_DOWN, received, memory, SIZE));
        EXPECT(memcmp(sent, received, SIZE) == 0);
    }
    free(sent);
    free(received);
    return NULL;
}

int main(int argc, char **argv)
{
    open_device(argv[1]);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, round_trips, (void *)i) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}
