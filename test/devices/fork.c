// A forked child is refused the device and exits cleanly, while its parent carries on.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %t sim
// RUN: %if cuda %{ %t cuda %}
#include "Inputs/harness.h"

#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    open_device(argv[1]);
    size_t size = 9 << 20;
    char *first = random_bytes(size), *second = random_bytes(size), *memory = device_zeros(size);
    upload(memory, first, size);
    if (fork() == 0) {
        EXPECT(!operations->is_usable(device));
        EXPECT(operations->open(0, &device) == DEVICE_ABSENT);
        free(first);
        free(second);
        exit(0);
    }
    upload(memory, second, size);
    download(first, memory, size);
    EXPECT(memcmp(first, second, size) == 0);
    int status;
    EXPECT(wait(&status) > 0 && status == 0);
    free(first);
    free(second);
}
