// A reserved stack holds a deep recursion, and a smaller request does not take it back.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %sim_kernels -o %t.so && %t sim %t.so
// RUN: %if cuda && nvcc %{ nvcc -ptx %S/Inputs/kernels.cu -o %t.ptx && %t cuda %t.ptx %}
#include "Inputs/harness.h"

int main(int argc, char **argv)
{
    open_device(argv[1]);
    MUST(operations->reserve_stack(device, 16 << 10));
    MUST(operations->reserve_stack(device, 1 << 10));
    int depth = 150;
    long total, *result = device_zeros(sizeof total);
    launch(load_kernels(argv[2]), "recurse", line_of(1, 1), (void *[]){&depth, &result});
    download(&total, result, sizeof total);
    EXPECT(total == depth * (depth + 1) / 2);
}
