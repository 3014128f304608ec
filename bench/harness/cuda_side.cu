/* The harness's hooks for the CUDA baselines, and the counters behind their figures. */
#include "cuda_side.cuh"

#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

constexpr int MAX_EVENTS = 2048;

static cudaEvent_t events[MAX_EVENTS];
static int events_used;
static size_t bytes_up, bytes_down, bytes_allocated;

void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "baseline: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

void *allocate_on_device(size_t bytes)
{
    void *array;
    check(cudaMalloc(&array, bytes));
    bytes_allocated += bytes;
    return array;
}

void copy_up(void *device, const void *host, size_t bytes)
{
    check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    bytes_up += bytes;
}

void copy_down(void *host, const void *device, size_t bytes)
{
    check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
    bytes_down += bytes;
}

static void record_event()
{
    if (events_used == MAX_EVENTS) {
        fprintf(stderr, "baseline: too many steps to time\n");
        exit(1);
    }
    check(cudaEventCreate(&events[events_used]));
    check(cudaEventRecord(events[events_used++]));
}

void begin_kernels()
{
    record_event();
}

void end_kernels()
{
    check(cudaGetLastError());
    record_event();
}

static int device_attribute(cudaDeviceAttr attribute)
{
    int value;
    check(cudaDeviceGetAttribute(&value, attribute, 0));
    return value;
}

int resident_blocks()
{
    static const int blocks = device_attribute(cudaDevAttrMultiProcessorCount) *
                              (device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / BLOCK);
    return blocks;
}

__global__ void touch(int *data)
{
    data[threadIdx.x] += threadIdx.x;
}

void warm_up()
{
    /* Loading a kernel at its first launch would count as kernel time. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    int data[WARP] = {};
    int *on_device = upload(data, WARP);
    touch<<<1, WARP>>>(on_device);
    check(cudaGetLastError());
    download(data, on_device, WARP);
    bytes_up = bytes_down = bytes_allocated = 0;
}

void pin_array(void *array, size_t bytes)
{
    check(cudaHostRegister(array, bytes, cudaHostRegisterDefault));
}

void print_side_figures()
{
    double total = 0;
    for (int i = 0; i < events_used; i += 2) {
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, events[i], events[i + 1]));
        total += milliseconds / 1000;
    }
    printf(", \"kernel_seconds\": %.9f, \"bytes_to_device\": %zu, \"bytes_to_host\": %zu", total, bytes_up,
           bytes_down);
    printf(", \"data_bytes\": %zu", bytes_allocated);
}
