// Without a GPU the program still starts, and the cuda device says why it is absent.
// RUN: %gcc -O2 %s %runtime -o %t && env CUDA_VISIBLE_DEVICES= %t | FileCheck %s
// CHECK: {{no NVIDIA driver was found|cannot start CUDA}}
#include "Inputs/harness.h"

int main(void)
{
    EXPECT(gpcc_cuda_operations.open(0, &device) == DEVICE_ABSENT);
    puts(gpcc_device_message());
}
