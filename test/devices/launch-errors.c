// A launch that the driver has no room for leaves the device usable. A time-out does not.
// RUN: %gcc -O2 %s %runtime -o %t && %t
#include "Inputs/mock.h"

static CudaResult answer;

static CudaResult give_answer(void)
{
    return answer;
}

static CudaResult describe_error(CudaResult result, const char **text)
{
    *text = "test error";
    return CUDA_SUCCESS;
}

static DeviceStatus launch_with(CudaResult result, size_t frame_bytes)
{
    const LaunchShape shape = line_of(1, 32);
    answer = result;
    return operations->launch(stream, &(DeviceKernel){.local_bytes = frame_bytes}, &shape, NULL);
}

int main(void)
{
    open_mock();
    gpcc_cuda_driver.cuGetErrorString = describe_error;
    gpcc_cuda_driver.cuLaunchKernel = (void *)give_answer;
    EXPECT(launch_with(CUDA_ERROR_OUT_OF_MEMORY, 0) == DEVICE_OUT_OF_MEMORY);
    EXPECT(launch_with(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 0) == DEVICE_OUT_OF_MEMORY);
    EXPECT(launch_with(CUDA_ERROR_INVALID_VALUE, 1 << 20) == DEVICE_OUT_OF_MEMORY);
    EXPECT(launch_with(CUDA_ERROR_INVALID_VALUE, 0) == DEVICE_FAILED);
    EXPECT(operations->is_usable(device) && !operations->has_failed(device));
    EXPECT(launch_with(CUDA_ERROR_LAUNCH_TIMEOUT, 0) == DEVICE_FAILED);
    EXPECT(!operations->is_usable(device) && operations->has_failed(device));
}
