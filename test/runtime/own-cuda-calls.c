// A program's own CUDA calls and its marked loops leave each other alone.
// REQUIRES: cuda
// RUN: %gpcc -O2 %s -l:libcuda.so.1 -o %t
// RUN: env GP_DEVICE=cuda %t primary && env GP_DEVICE=cuda %t private && env GP_DEVICE=cuda %t late
#include <assert.h>
#include <string.h>

int cuInit(unsigned flags);
int cuDevicePrimaryCtxRetain(void **context, int card);
int cuDevicePrimaryCtxRelease_v2(int card);
int cuCtxCreate_v2(void **context, unsigned flags, int card);
int cuCtxDestroy_v2(void *context);
int cuCtxSetCurrent(void *context);
int cuCtxGetCurrent(void **context);
int cuMemAlloc_v2(unsigned long *address, size_t size);
int cuMemAllocHost_v2(void **address, size_t size);
int cuMemcpyHtoD_v2(unsigned long to, const void *from, size_t size);
int cuMemcpyDtoH_v2(void *to, unsigned long from, size_t size);

enum {
    LENGTH = 1 << 22,
    STEPS = 3
};

static int plain[LENGTH];

static void add_indices(int *values)
{
#pragma gp offload
    for (int i = 0; i < LENGTH; i++)
        values[i] += i;
}

int main(int argc, char **argv)
{
    const int is_private = strcmp(argv[1], "private") == 0, is_late = strcmp(argv[1], "late") == 0;
    if (is_late)
        add_indices(plain);
    void *context, *current, *pinned;
    unsigned long own;
    assert(cuInit(0) == 0);
    assert((is_private ? cuCtxCreate_v2(&context, 0, 0) : cuDevicePrimaryCtxRetain(&context, 0)) == 0);
    assert(cuCtxSetCurrent(context) == 0);
    assert(cuMemAlloc_v2(&own, sizeof plain) == 0 && cuMemAllocHost_v2(&pinned, sizeof plain) == 0);

    /* The values go round through both marked loops and the program's own device memory. */
    for (int step = 0; step < STEPS; step++) {
        add_indices(plain);
        assert(cuMemcpyHtoD_v2(own, plain, sizeof plain) == 0);
        assert(cuMemcpyDtoH_v2(pinned, own, sizeof plain) == 0);
        add_indices(pinned);
        memcpy(plain, pinned, sizeof plain);
        assert(cuCtxGetCurrent(&current) == 0 && current == context);
    }
    assert((is_private ? cuCtxDestroy_v2(context) : cuDevicePrimaryCtxRelease_v2(0)) == 0);
    add_indices(plain);
    for (int i = 0; i < LENGTH; i++)
        assert(plain[i] == (2 * STEPS + 1 + is_late) * i);
}
