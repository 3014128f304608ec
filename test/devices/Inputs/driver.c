/* A stand-in for libcuda.so.1 that reports how many queues it is asked for, and has no card. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int initialize(unsigned flags)
{
    const char *queues = getenv("CUDA_DEVICE_MAX_CONNECTIONS");
    printf("driver: %s\n", queues ? queues : "unset");
    return 0;
}

static int succeed(void)
{
    return 0;
}

int cuGetProcAddress_v2(const char *name, void **function, int version, unsigned long flags, int *outcome)
{
    *function = strcmp(name, "cuInit") == 0 ? (void *)initialize : (void *)succeed;
    *outcome = 0;
    return 0;
}
