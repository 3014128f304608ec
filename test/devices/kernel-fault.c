// A kernel's fault shows in a later call, and in every call after that.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %sim_kernels -o %t.so && %t sim %t.so
// RUN: %if cuda && nvcc %{ nvcc -ptx %S/Inputs/kernels.cu -o %t.ptx && %t cuda %t.ptx %}
#include "Inputs/harness.h"

int main(int argc, char **argv)
{
    open_device(argv[1]);
    char *nowhere = NULL, *memory = device_zeros(1), byte;
    launch(load_kernels(argv[2]), "store", line_of(2, 64), (void *[]){&nowhere});
    EXPECT(operations->wait(stream) == DEVICE_FAILED);
    EXPECT(strstr(gpcc_device_message(), "illegal memory access"));
    EXPECT(!operations->is_usable(device) && operations->has_failed(device));
    EXPECT(gpcc_transfer(stream, TRANSFER_DOWN, &byte, memory, 1) == DEVICE_FAILED);
}
