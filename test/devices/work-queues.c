// CUDA starts with few work queues, unless the user or the program has a say. The environment stays as it was.
// RUN: mkdir -p %t.lib && %gcc -shared -fPIC %S/Inputs/driver.c -o %t.lib/libcuda.so.1
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: env LD_LIBRARY_PATH=%t.lib %t | FileCheck %s -DDRIVER=2 -DPROGRAM=unset
// RUN: env LD_LIBRARY_PATH=%t.lib CUDA_DEVICE_MAX_CONNECTIONS=5 %t | FileCheck %s -DDRIVER=5 -DPROGRAM=5
// RUN: env LD_LIBRARY_PATH=%t.lib %t own-cuda | FileCheck %s -DDRIVER=unset -DPROGRAM=unset
// CHECK: driver: [[DRIVER]]
// CHECK-NEXT: program: [[PROGRAM]]
#include "Inputs/harness.h"

#include <dlfcn.h>

int main(int argc, char **argv)
{
    if (argc > 1)
        EXPECT(dlopen("libcuda.so.1", RTLD_NOW));
    int count;
    MUST(gpcc_cuda_operations.count(&count));
    const char *queues = getenv("CUDA_DEVICE_MAX_CONNECTIONS");
    printf("program: %s\n", queues ? queues : "unset");
}
