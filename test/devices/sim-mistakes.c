// The simulated device shows mistakes that a card may hide.
// RUN: %gcc -O2 %s %runtime -o %t && %sim_kernels -o %t.so && %t %t.so
#include "Inputs/harness.h"

#include <math.h>

enum {
    BLOCKS = 16,
    THREADS = 64,
    COUNT = BLOCKS * THREADS
};

static void check_order_is_scrambled(DeviceModule *module)
{
    unsigned tickets[COUNT], *next = device_zeros(sizeof *next), *memory = device_zeros(sizeof tickets);
    launch(module, "take_tickets", line_of(BLOCKS, THREADS), (void *[]){&next, &memory});
    download(tickets, memory, sizeof tickets);
    int descents = 0;
    for (int i = 1; i < COUNT; i++)
        descents += tickets[i] < tickets[i - 1];
    EXPECT(descents > COUNT / 3 && descents < 2 * COUNT / 3);
}

static void check_missing_barrier_shows_in_later_blocks(DeviceModule *module)
{
    double seen[COUNT], *memory = device_zeros(sizeof seen);
    launch(module, "miss_barrier", line_of(BLOCKS, THREADS), (void *[]){&memory});
    download(seen, memory, sizeof seen);
    int poisoned = 0;
    for (int i = 0; i < COUNT; i++)
        poisoned += isnan(seen[i]) != 0;
    EXPECT(poisoned > THREADS);
}

static void check_memory_is_separate(void)
{
    void *memory;
    double value = 0;
    MUST(operations->allocate(device, sizeof value, &memory));
    download(&value, memory, sizeof value);
    EXPECT(isnan(value));
    EXPECT(operations->copy(stream, COPY_TO_HOST, &value, memory, sizeof value) == DEVICE_FAILED);
    EXPECT(operations->fill(stream, memory, 0, sizeof value + 1) == DEVICE_FAILED);
}

int main(int argc, char **argv)
{
    open_device("sim");
    DeviceModule *module = load_kernels(argv[1]);
    check_order_is_scrambled(module);
    check_missing_barrier_shows_in_later_blocks(module);
    check_memory_is_separate();
}
