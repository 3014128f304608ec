// The device still works in an exit handler that is older than it, and in a destructor.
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

__attribute__((destructor)) static void at_unload(void)
{
    round_trip();
}

int main(int argc, char **argv)
{
    atexit(round_trip);
    open_device(argv[1]);
    round_trip();
}
