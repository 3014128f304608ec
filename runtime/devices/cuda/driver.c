/* Finds CUDA's driver at run time, so that a program starts on a machine without one. */
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum {
    API_VERSION = 12000
};

typedef CudaResult FindFunction(const char *name, void *function, int version, uint64_t flags, int *outcome);

CudaDriver gpcc_cuda_driver;

static const struct {
    const char *name;
    void *pointer;
} functions[] = {
#define CUDA_ROW(name, ...) {#name, &gpcc_cuda_driver.name},
    CUDA_FUNCTIONS(CUDA_ROW)
#undef CUDA_ROW
};

static DeviceStatus start_status;
static char start_message[512];
static bool is_inherited;

static void note_fork(void)
{
    is_inherited = true;
}

bool gpcc_cuda_is_inherited(void)
{
    return is_inherited;
}

static DeviceStatus load_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return gpcc_device_fail(DEVICE_ABSENT, "no NVIDIA driver was found (%s)", dlerror());
    FindFunction *find = (FindFunction *)dlsym(library, "cuGetProcAddress_v2");
    if (!find)
        return gpcc_device_fail(DEVICE_UNSUPPORTED,
                                "the NVIDIA driver is too old; install release 525 or later");
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        int outcome = 0;
        if (find(functions[i].name, functions[i].pointer, API_VERSION, 0, &outcome) != CUDA_SUCCESS ||
            outcome)
            return gpcc_device_fail(DEVICE_ABSENT, "the NVIDIA driver is not usable: it has no %s",
                                    functions[i].name);
    }

    pthread_atfork(NULL, NULL, note_fork);
    if (gpcc_cuda_check(gpcc_cuda_driver.cuInit(0), "cuInit") != DEVICE_OK)
        return gpcc_device_fail(DEVICE_ABSENT, "cannot start CUDA: %s", gpcc_device_message());
    return DEVICE_OK;
}

static void start_once(void)
{
    start_status = load_driver();
    snprintf(start_message, sizeof start_message, "%s", gpcc_device_message());
}

static DeviceStatus refuse_child(void)
{
    return gpcc_device_fail(DEVICE_ABSENT, "a forked child cannot use CUDA once its parent has");
}

DeviceStatus gpcc_cuda_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_inherited)
        return refuse_child();
    pthread_once(&once, start_once);
    return start_status == DEVICE_OK ? DEVICE_OK : gpcc_device_fail(start_status, "%s", start_message);
}

DeviceStatus gpcc_cuda_check(CudaResult result, const char *function)
{
    if (result == CUDA_SUCCESS)
        return DEVICE_OK;
    if (is_inherited)
        return refuse_child();
    const char *text = NULL;
    if (gpcc_cuda_driver.cuGetErrorString(result, &text) != CUDA_SUCCESS)
        text = "unknown error";
    return gpcc_device_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? DEVICE_OUT_OF_MEMORY : DEVICE_FAILED,
                            "%s (CUDA error %d in %s)", text, (int)result, function);
}

CudaResult gpcc_cuda_push(void *context)
{
    /* In a child, the driver's locks may be held by threads that no longer exist. */
    return is_inherited ? CUDA_ERROR_DEINITIALIZED : gpcc_cuda_driver.cuCtxPushCurrent(context);
}

CudaResult gpcc_cuda_pop(CudaResult result)
{
    void *context = NULL;
    CudaResult popped = gpcc_cuda_driver.cuCtxPopCurrent(&context);
    return result == CUDA_SUCCESS ? popped : result;
}
