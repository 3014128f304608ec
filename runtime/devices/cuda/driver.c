/* Finds CUDA's driver at run time, so that a program starts on a machine without one. */
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
static const char *_Atomic why_lost; /* set once the driver cannot be used any more */

static void note_fork(void)
{
    why_lost = "a forked child cannot use CUDA once its parent has";
}

static void note_exit(void)
{
    why_lost = "CUDA has shut down, since the program is exiting";
}

bool gpcc_cuda_is_usable(void)
{
    return !why_lost;
}

/* Most of the time that a context takes to make goes into its work queues. With two of each kind it takes
   70 ms instead of 110 on an H100, and uploads, kernels and downloads still overlap. Only this variable
   sets their number. The driver sees it in a copy of the environment, since setenv could free the array
   that another thread is reading, and would reach the program's children. */
static CudaResult initialize_with_few_queues(void)
{
    static char setting[] = "CUDA_DEVICE_MAX_CONNECTIONS=2";
    static char **extended; /* never freed, since other threads may be reading it */
    char **original = environ;
    size_t count = 0;
    while (original && original[count])
        count++;
    if (original && !getenv("CUDA_DEVICE_MAX_CONNECTIONS"))
        extended = calloc(count + 2, sizeof *extended);
    if (!extended)
        return gpcc_cuda_driver.cuInit(0);

    memcpy(extended, original, count * sizeof *extended);
    extended[count] = setting;
    __atomic_store_n(&environ, extended, __ATOMIC_RELEASE);
    CudaResult result = gpcc_cuda_driver.cuInit(0);
    /* If something else was set meanwhile, the copy has been copied in turn. */
    if (environ == extended)
        environ = original;
    else
        unsetenv("CUDA_DEVICE_MAX_CONNECTIONS");
    return result;
}

static DeviceStatus load_driver(void)
{
    if (gpcc_is_linked_statically())
        return gpcc_device_fail(DEVICE_UNSUPPORTED,
                                "a static program cannot load NVIDIA's driver; link without -static");
    /* A program that has loaded the driver itself may want all the queues for its own streams. */
    bool is_shared = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL;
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

    *(void **)&gpcc_cuda_driver.cuFuncGetParamInfo = dlsym(library, "cuFuncGetParamInfo");

    pthread_atfork(NULL, NULL, note_fork);
    CudaResult result = is_shared ? gpcc_cuda_driver.cuInit(0) : initialize_with_few_queues();
    if (result == CUDA_ERROR_OUT_OF_MEMORY && dlsym(RTLD_DEFAULT, "__asan_init"))
        return gpcc_device_fail(DEVICE_UNSUPPORTED, "AddressSanitizer holds addresses that CUDA needs; set "
                                                    "ASAN_OPTIONS=protect_shadow_gap=0");
    if (gpcc_cuda_check(result, "cuInit") != DEVICE_OK)
        return gpcc_device_fail(DEVICE_ABSENT, "cannot start CUDA: %s", gpcc_device_message());
    /* cuInit has just registered the handler that shuts the driver down, so this one runs right before it. */
    atexit(note_exit);
    return DEVICE_OK;
}

static void start_once(void)
{
    start_status = load_driver();
    snprintf(start_message, sizeof start_message, "%s", gpcc_device_message());
}

DeviceStatus gpcc_cuda_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (why_lost)
        return gpcc_device_fail(DEVICE_ABSENT, "%s", why_lost);
    pthread_once(&once, start_once);
    return start_status == DEVICE_OK ? DEVICE_OK : gpcc_device_fail(start_status, "%s", start_message);
}

DeviceStatus gpcc_cuda_check(CudaResult result, const char *function)
{
    if (result == CUDA_SUCCESS)
        return DEVICE_OK;
    if (result == CUDA_ERROR_DEINITIALIZED && !why_lost)
        note_exit();
    if (why_lost)
        return gpcc_device_fail(DEVICE_ABSENT, "%s", why_lost);
    const char *text = NULL;
    if (gpcc_cuda_driver.cuGetErrorString(result, &text) != CUDA_SUCCESS)
        text = "unknown error";
    return gpcc_device_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? DEVICE_OUT_OF_MEMORY : DEVICE_FAILED,
                            "%s (CUDA error %d in %s)", text, (int)result, function);
}

CudaResult gpcc_cuda_push(void *context)
{
    /* In a child, the driver's locks may be held by threads that no longer exist. */
    return why_lost ? CUDA_ERROR_DEINITIALIZED : gpcc_cuda_driver.cuCtxPushCurrent(context);
}

CudaResult gpcc_cuda_pop(CudaResult result)
{
    void *context = NULL;
    CudaResult popped = gpcc_cuda_driver.cuCtxPopCurrent(&context);
    return result == CUDA_SUCCESS ? popped : result;
}
