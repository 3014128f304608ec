// In exit handlers and destructors, a device either works or says beforehand that it is gone.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %t sim
// RUN: %if cuda %{ %t cuda %}
#include "Inputs/harness.h"

static void round_trip(void)
{
    size_t size = 3 << 20;
    char *sent = random_bytes(size), *received = malloc(size), *memory = device_zeros(size);
    upload(memory, sent, size);
    download(received, memory, size);
    EXPECT(memcmp(sent, received, size) == 0);
    free(sent);
    free(received);
}

__attribute__((destructor)) static void late_round_trip(void)
{
    if (operations == &gpcc_sim_operations || operations->is_usable(device))
        round_trip();
    else
        EXPECT(operations->open(0, &device) == DEVICE_ABSENT);
}

int main(int argc, char **argv)
{
    atexit(late_round_trip);
    open_device(argv[1]);
    atexit(round_trip);
    round_trip();
}
