// A stack that the card has no room for is refused with nothing run, and the card works on.
// REQUIRES: cuda, nvcc
// RUN: %gcc -O2 %s %runtime -o %t && nvcc -ptx %S/Inputs/kernels.cu -o %t.ptx && %t cuda %t.ptx
#include "Inputs/harness.h"

int main(int argc, char **argv)
{
    open_device(argv[1]);
    DeviceModule *module = load_kernels(argv[2]);
    const LaunchShape shape = line_of(1, 1);
    int place = 0, depth = 3;
    long total, *result = device_zeros(sizeof total);
    DeviceKernel kernel;
    MUST(operations->find_kernel(device, module, "hoard", &kernel));
    EXPECT(operations->launch(stream, &kernel, &shape, (void *[]){&place, &result}) == DEVICE_OUT_OF_MEMORY);
    EXPECT(operations->reserve_stack(device, 500000) == DEVICE_OUT_OF_MEMORY);
    EXPECT(operations->reserve_stack(device, 1 << 30) == DEVICE_OUT_OF_MEMORY);
    download(&total, result, sizeof total);
    EXPECT(total == 0 && operations->is_usable(device));

    launch(module, "recurse", shape, (void *[]){&depth, &result});
    download(&total, result, sizeof total);
    EXPECT(total == 6);
}
