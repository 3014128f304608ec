/* Loads and launches a program's kernels on a card. */
#include "cuda_device.h"
#include "releases.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    DeviceModule *handle; /* the driver's */
    const char *ptx;      /* may be null */
} CudaModule;

/* PTX runs on any later card; machine code only on later cards of the same generation. */
static bool suits(const struct gpcc_image *image, int architecture)
{
    if (image->architecture > architecture)
        return false;
    return image->kind == GPCC_IMAGE_PTX || image->architecture / 10 == architecture / 10;
}

static const struct gpcc_image *newest_image(const struct gpcc_module *module, long kind, int architecture)
{
    const struct gpcc_image *newest = NULL;
    for (long i = 0; i < module->image_count; i++) {
        const struct gpcc_image *image = &module->images[i];
        if (image->kind == kind && suits(image, architecture) &&
            (!newest || image->architecture > newest->architecture))
            newest = image;
    }
    return newest;
}

static DeviceStatus explain_load(const Device *device, const char *ptx, CudaResult result)
{
    const DeviceProperties *card = &device->properties;
    switch (result) {
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
        return gpcc_device_fail(DEVICE_UNSUPPORTED,
                                "this program has no code for the %s; build it with --offload-arch=sm_%d%s",
                                card->name, card->architecture,
                                card->architecture < 75 ? ", using a gpcc built with CUDA 12" : "");
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return gpcc_device_fail(
            DEVICE_UNSUPPORTED,
            "the NVIDIA driver is too old for this program's kernels; install %s, or build with "
            "--offload-arch=sm_%d, using a gpcc built with the driver's major version of CUDA",
            gpcc_cuda_release_for(ptx).text, card->architecture);
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
        return gpcc_device_fail(DEVICE_UNSUPPORTED,
                                "the NVIDIA driver cannot compile PTX here; build with --offload-arch=sm_%d",
                                card->architecture);
    default:
        return gpcc_cuda_check(result, "cuModuleLoadData");
    }
}

DeviceStatus gpcc_cuda_load_module(Device *device, const struct gpcc_module *module, DeviceModule **loaded)
{
    CudaModule *cuda = malloc(sizeof *cuda);
    if (!cuda)
        return gpcc_device_out_of_host_memory();
    const struct gpcc_image *text = newest_image(module, GPCC_IMAGE_PTX, device->properties.architecture);
    *cuda = (CudaModule){.ptx = text ? text->bytes : NULL};
    /* Machine code first: the driver takes 80 ms or more to compile PTX that it has not seen. */
    const long kinds[] = {GPCC_IMAGE_CUBIN, GPCC_IMAGE_PTX};
    CudaResult result = CUDA_ERROR_NO_BINARY_FOR_GPU;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && result != CUDA_SUCCESS; i++) {
        const struct gpcc_image *image = newest_image(module, kinds[i], device->properties.architecture);
        if (image)
            result = CUDA_RESULT(device, cuModuleLoadData, &cuda->handle, image->bytes);
    }
    if (result == CUDA_SUCCESS)
        *loaded = (DeviceModule *)cuda;
    else
        free(cuda);
    return explain_load(device, text ? text->bytes : NULL, result);
}

static DeviceStatus get_attribute(Device *device, const DeviceKernel *kernel, int attribute, int *value)
{
    return CUDA_CALL(device, cuFuncGetAttribute, value, attribute, kernel->handle);
}

/* 0 if it is not known. The driver would tell only by failing a call, which compute-sanitizer reports. */
static int count_parameters(const char *ptx, const char *name)
{
    static const char keyword[] = ".entry ";
    size_t length = strlen(name);
    while (ptx && (ptx = strstr(ptx, keyword))) {
        ptx += strlen(keyword);
        if (strncmp(ptx, name, length) != 0 || ptx[length] != '(')
            continue;
        int count = 0;
        for (const char *at = ptx + length; *at && *at != ')'; at++)
            count += strncmp(at, ".param ", strlen(".param ")) == 0;
        return count;
    }
    return 0;
}

static DeviceStatus measure_parameters(Device *device, int count, DeviceKernel *kernel)
{
    kernel->parameter_count =
        gpcc_cuda_driver.cuFuncGetParamInfo && count <= DEVICE_MAX_PARAMETERS ? count : 0;
    for (int i = 0; i < kernel->parameter_count; i++) {
        size_t offset = 0, size = 0;
        DEVICE_TRY(CUDA_CALL(device, cuFuncGetParamInfo, kernel->handle, (size_t)i, &offset, &size));
        kernel->parameter_sizes[i] = (unsigned short)size;
    }
    return DEVICE_OK;
}

DeviceStatus gpcc_cuda_find_kernel(Device *device, DeviceModule *module, const char *name,
                                   DeviceKernel *kernel)
{
    const CudaModule *cuda = (const CudaModule *)module;
    int local_bytes = 0;
    DEVICE_TRY(CUDA_CALL(device, cuModuleGetFunction, &kernel->handle, cuda->handle, name));
    DEVICE_TRY(
        get_attribute(device, kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &kernel->max_block_threads));
    DEVICE_TRY(get_attribute(device, kernel, CU_FUNC_ATTRIBUTE_NUM_REGS, &kernel->registers));
    DEVICE_TRY(get_attribute(device, kernel, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &local_bytes));
    kernel->local_bytes = (size_t)local_bytes;
    return measure_parameters(device, count_parameters(cuda->ptx, name), kernel);
}

DeviceStatus gpcc_cuda_occupancy(Device *device, const DeviceKernel *kernel, int block_threads, int *blocks)
{
    return CUDA_CALL(device, cuOccupancyMaxActiveBlocksPerMultiprocessor, blocks, kernel->handle,
                     block_threads, 0);
}

/* The driver calls a stack that is beyond the limit of any card an invalid value. */
static DeviceStatus check_room(CudaResult result, const char *function, bool has_stack)
{
    DeviceStatus status = gpcc_cuda_check(result, function);
    bool is_refusal =
        result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES || (result == CUDA_ERROR_INVALID_VALUE && has_stack);
    return is_refusal ? DEVICE_OUT_OF_MEMORY : status;
}

DeviceStatus gpcc_cuda_reserve_stack(Device *device, size_t bytes)
{
    size_t reserved = 0;
    pthread_mutex_lock(&gpcc_cuda_device(device)->lock);
    DeviceStatus status = CUDA_CALL(device, cuCtxGetLimit, &reserved, CU_LIMIT_STACK_SIZE);
    if (status == DEVICE_OK && reserved < bytes)
        status =
            check_room(CUDA_RESULT(device, cuCtxSetLimit, CU_LIMIT_STACK_SIZE, bytes), "cuCtxSetLimit", true);
    pthread_mutex_unlock(&gpcc_cuda_device(device)->lock);
    return status;
}

DeviceStatus gpcc_cuda_launch(DeviceStream *stream, const DeviceKernel *kernel, const LaunchShape *shape,
                              void **parameters)
{
    DEVICE_TRY(gpcc_cuda_send_held(stream));
    return gpcc_cuda_launch_now(stream, kernel, shape, parameters);
}

DeviceStatus gpcc_cuda_launch_now(DeviceStream *stream, const DeviceKernel *kernel, const LaunchShape *shape,
                                  void **parameters)
{
    CudaResult result = CUDA_RESULT(stream->device, cuLaunchKernel, kernel->handle, shape->grid[0],
                                    shape->grid[1], shape->grid[2], shape->block[0], shape->block[1],
                                    shape->block[2], shape->shared_bytes, stream->handle, parameters, NULL);
    return check_room(result, "cuLaunchKernel", kernel->local_bytes > 0);
}
