// A launch that finds no room for its threads' stacks does nothing, and leaves the simulated device usable.
// RUN: %gcc -O2 %s %runtime -o %t && %sim_kernels -o %t.so && %t %t.so
// UNSUPPORTED: sanitized
#include "Inputs/harness.h"

#include <sys/resource.h>

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    open_device("sim");
    DeviceKernel kernel;
    MUST(operations->find_kernel(device, load_kernels(argv[1]), "sum", &kernel));
    long count = 1000, total = 0, *memory = device_zeros(sizeof total);
    void *parameters[] = {&count, &memory};
    const LaunchShape shape = line_of(1, 1024);

    struct rlimit usual;
    EXPECT(getrlimit(RLIMIT_AS, &usual) == 0);
    EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){512 << 20, usual.rlim_max}) == 0);
    EXPECT(operations->launch(stream, &kernel, &shape, parameters) == DEVICE_OUT_OF_MEMORY);
    EXPECT(setrlimit(RLIMIT_AS, &usual) == 0);

    MUST(operations->launch(stream, &kernel, &shape, parameters));
    download(&total, memory, sizeof total);
    EXPECT(total == count * (count - 1) / 2);
}
