/* A CUDA device whose driver does nothing and always succeeds. A test then replaces some of its functions. */
#include "devices/cuda/cuda_device.h"
#include "harness.h"

static CudaResult succeed(void)
{
    return CUDA_SUCCESS;
}

static void open_mock(void)
{
    static CudaDevice card = {.device.operations = &gpcc_cuda_operations};
#define SUCCEED(name, ...) gpcc_cuda_driver.name = (void *)succeed;
    CUDA_FUNCTIONS(SUCCEED)
    operations = &gpcc_cuda_operations;
    device = &card.device;
    MUST(operations->create_stream(device, &stream));
}
