/* The part of CUDA's driver API that the runtime uses, as of CUDA 12.0, loaded at first need.

   It is declared here rather than taken from cuda.h, where the meaning of a name changes with the toolkit.
   Handles and device addresses are plain pointers. */
#ifndef GPCC_DEVICES_CUDA_DRIVER_H
#define GPCC_DEVICES_CUDA_DRIVER_H

#include "../device.h"

typedef enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_DEINITIALIZED = 4,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_INVALID_IMAGE = 200,
    CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
    CUDA_ERROR_ECC_UNCORRECTABLE = 214,
    CUDA_ERROR_NVLINK_UNCORRECTABLE = 220,
    CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
    CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ERROR_JIT_COMPILATION_DISABLED = 223,
    CUDA_ERROR_CONTAINED = 226,
    CUDA_ERROR_ILLEGAL_ADDRESS = 700,
    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
    CUDA_ERROR_LAUNCH_TIMEOUT = 702,
    CUDA_ERROR_CONTEXT_IS_DESTROYED = 709,
    CUDA_ERROR_ASSERT = 710,
    CUDA_ERROR_HARDWARE_STACK_ERROR = 714,
    CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
    CUDA_ERROR_MISALIGNED_ADDRESS = 716,
    CUDA_ERROR_INVALID_ADDRESS_SPACE = 717,
    CUDA_ERROR_INVALID_PC = 718,
    CUDA_ERROR_LAUNCH_FAILED = 719,
    CUDA_ERROR_SYSTEM_NOT_READY = 802,
    CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
    CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
    CUDA_ERROR_MPS_CLIENT_TERMINATED = 810
} CudaResult;

enum {
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2, /* y and z follow */
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5,  /* y and z follow */
    CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
    CU_DEVICE_ATTRIBUTE_MAX_PITCH = 11,
    CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT = 17,
    CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36,
    CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37,
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87,
    CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM = 91,

    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
    CU_FUNC_ATTRIBUTE_NUM_REGS = 4,

    CU_LIMIT_STACK_SIZE = 0,
    CU_MEMHOST_DEVICEMAP = 2,
    CU_MEMORYTYPE_UNIFIED = 4,
    CU_STREAM_NON_BLOCKING = 1,
    CU_EVENT_DISABLE_TIMING = 2
};

/* CUDA_MEMCPY2D */
typedef struct {
    struct {
        size_t x, y;
        int memory_type;
        const void *host, *address, *array;
        size_t pitch;
    } from, to;
    size_t width, height;
} CudaCopy2D;

/* CUDA_KERNEL_NODE_PARAMS */
typedef struct {
    void *function;
    LaunchShape shape;
    void **parameters, **extra;
    void *kernel, *context;
} CudaKernelNode;

// clang-format off
#define CUDA_FUNCTIONS(X) \
    X(cuInit, unsigned flags) \
    X(cuGetErrorString, CudaResult result, const char **text) \
    X(cuDeviceGetCount, int *count) \
    X(cuDeviceGet, int *card, int ordinal) \
    X(cuDeviceGetName, char *name, int size, int card) \
    X(cuDeviceGetAttribute, int *value, int attribute, int card) \
    X(cuDeviceTotalMem, size_t *bytes, int card) \
    X(cuDevicePrimaryCtxRetain, void **context, int card) \
    X(cuCtxPushCurrent, void *context) \
    X(cuCtxPopCurrent, void **context) \
    X(cuCtxSynchronize, void) \
    X(cuCtxGetLimit, size_t *value, int limit) \
    X(cuCtxSetLimit, int limit, size_t value) \
    X(cuModuleLoadData, DeviceModule **module, const void *image) \
    X(cuModuleGetFunction, void **function, DeviceModule *module, const char *name) \
    X(cuFuncGetAttribute, int *value, int attribute, void *function) \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, void *function, int threads, size_t shared) \
    X(cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
      unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters, void **extra) \
    X(cuGraphCreate, void **graph, unsigned flags) \
    X(cuGraphDestroy, void *graph) \
    X(cuGraphAddKernelNode, void **node, void *graph, void *const *before, size_t before_count, \
      const CudaKernelNode *kernel) \
    X(cuGraphInstantiateWithFlags, void **instance, void *graph, unsigned long long flags) \
    X(cuGraphExecDestroy, void *instance) \
    X(cuGraphLaunch, void *instance, void *stream) \
    X(cuMemGetInfo, size_t *available, size_t *total) \
    X(cuMemAlloc, void **memory, size_t size) \
    X(cuMemFree, void *memory) \
    X(cuMemHostAlloc, void **memory, size_t size, unsigned flags) \
    X(cuMemFreeHost, void *memory) \
    X(cuMemHostRegister, void *memory, size_t size, unsigned flags) \
    X(cuMemHostUnregister, void *memory) \
    X(cuMemcpyHtoDAsync, void *to, const void *from, size_t size, void *stream) \
    X(cuMemcpyDtoHAsync, void *to, const void *from, size_t size, void *stream) \
    X(cuMemcpyDtoDAsync, void *to, const void *from, size_t size, void *stream) \
    X(cuMemcpy2DAsync, const CudaCopy2D *copy, void *stream) \
    X(cuMemsetD8Async, void *memory, unsigned char byte, size_t size, void *stream) \
    X(cuStreamCreate, void **stream, unsigned flags) \
    X(cuStreamDestroy, void *stream) \
    X(cuStreamSynchronize, void *stream) \
    X(cuStreamWaitEvent, void *stream, DeviceEvent *event, unsigned flags) \
    X(cuEventCreate, DeviceEvent **event, unsigned flags) \
    X(cuEventDestroy, DeviceEvent *event) \
    X(cuEventRecord, DeviceEvent *event, void *stream) \
    X(cuEventSynchronize, DeviceEvent *event) \
    X(cuEventElapsedTime, float *milliseconds, DeviceEvent *start, DeviceEvent *end)
// clang-format on

typedef struct {
#define CUDA_MEMBER(name, ...) CudaResult (*name)(__VA_ARGS__);
    CUDA_FUNCTIONS(CUDA_MEMBER)
#undef CUDA_MEMBER
    /* Null before CUDA 12.4. */
    CudaResult (*cuFuncGetParamInfo)(void *function, size_t index, size_t *offset, size_t *size);
} CudaDriver;

extern CudaDriver gpcc_cuda_driver;

/* Loads and starts the driver, the first time. */
DeviceStatus gpcc_cuda_start(void);
/* False in a child of a process that had started the driver, once exit has shut the driver down, and after
   an error that the context does not survive. */
bool gpcc_cuda_is_usable(void);
/* True in the last of those cases. */
bool gpcc_cuda_has_failed(void);

/* Turns what 'function' returned into a status and a message. */
DeviceStatus gpcc_cuda_check(CudaResult result, const char *function);

/* Makes a context current for one call, so that the program's own CUDA calls keep theirs. Popping
   returns the call's result, unless that was a success and the pop is not. */
CudaResult gpcc_cuda_push(void *context);
CudaResult gpcc_cuda_pop(CudaResult result);

#endif
