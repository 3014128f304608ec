// Small uploads arrive whole, though the driver reads their source only when somebody waits.
// RUN: %gcc -O2 %s %runtime -o %t && %t mock
// RUN: %if cuda %{ %t cuda %}
#include "Inputs/mock.h"

enum {
    UPLOADS = 600
};

static DevicePiece queue[UPLOADS];
static long queued, done;

static CudaResult copy_later(void *to, const void *from, size_t size, void *handle)
{
    queue[queued++] = (DevicePiece){to, from, size};
    return CUDA_SUCCESS;
}

static CudaResult create_event(long **event)
{
    *event = calloc(1, sizeof **event);
    return CUDA_SUCCESS;
}

static CudaResult record_event(long *event)
{
    *event = queued;
    return CUDA_SUCCESS;
}

static CudaResult wait_event(const long *event)
{
    for (; done < *event; done++)
        memcpy(queue[done].to, queue[done].from, queue[done].size);
    return CUDA_SUCCESS;
}

int main(int argc, char **argv)
{
    static char expected[UPLOADS][DEVICE_STORE_LIMIT], arrived[UPLOADS][DEVICE_STORE_LIMIT];
    const bool is_mock = strcmp(argv[1], "mock") == 0;
    if (is_mock) {
        open_mock();
        gpcc_cuda_driver.cuMemcpyHtoDAsync = copy_later;
        gpcc_cuda_driver.cuEventCreate = (void *)create_event;
        gpcc_cuda_driver.cuEventRecord = (void *)record_event;
        gpcc_cuda_driver.cuEventSynchronize = (void *)wait_event;
    } else {
        open_device(argv[1]);
    }
    char *target = is_mock ? arrived[0] : device_zeros(sizeof arrived);
    for (int i = 0; i < UPLOADS; i++) {
        char source[DEVICE_STORE_LIMIT];
        const size_t size = 1 + random_below(DEVICE_STORE_LIMIT);
        memset(expected[i], 1 + i % 255, size);
        upload(target + i * DEVICE_STORE_LIMIT, memcpy(source, expected[i], size), size);
    }
    if (is_mock)
        wait_event(&queued);
    else
        download(arrived, target, sizeof arrived);
    EXPECT(memcmp(arrived, expected, sizeof arrived) == 0);
}
