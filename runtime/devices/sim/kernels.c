/* Loads kernels that were built against shim.h, straight from memory, and launches them. */
#include "fiber.h"
#include "sim_device.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* Twice the most that a card gives a thread, since the host's frames are larger. */
    BASE_STACK_SIZE = 1 << 20
};

typedef struct SimKernel {
    DeviceModule *module;
    const struct gpcc_sim_kernel *entry;
    struct SimKernel *next;
    char name[];
} SimKernel;

struct DeviceModule {
    void *library;
    struct gpcc_sim_module *state;
    size_t storage_id, shared_size; /* of its thread-local storage, which stands for shared memory */
    SimKernel *kernels;
    DeviceModule *next;
};

static DeviceModule *modules; /* they live as long as the process */
static size_t stack_size = BASE_STACK_SIZE;

static DeviceStatus fail_to_load(const char *reason)
{
    return gpcc_device_fail(DEVICE_FAILED, "cannot load the simulated kernels: %s", reason);
}

/* Closes 'file', and gives null if dlopen fails.
   dlopen knows a library by its path, so the file needs a number that no library has had. */
static DeviceStatus open_library(int file, void **library)
{
    char path[64];
    for (;;) {
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        void *namesake = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
        if (!namesake)
            break;
        dlclose(namesake);
        int renumbered = fcntl(file, F_DUPFD_CLOEXEC, file + 1);
        close(file);
        if (renumbered < 0)
            return fail_to_load("too many files; raise ulimit -n");
        file = renumbered;
    }
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    close(file);
    return DEVICE_OK;
}

static DeviceStatus load_image(const struct gpcc_image *image, void **library)
{
    int file = memfd_create("gpcc-sim", MFD_CLOEXEC);
    if (file < 0)
        return fail_to_load(strerror(errno));
    if (write(file, image->bytes, (size_t)image->size) != image->size) {
        close(file);
        return fail_to_load("no room for them in memory");
    }
    return open_library(file, library);
}

static int measure_shared_memory(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    DeviceModule *module = data;
    if (library->dlpi_tls_modid != module->storage_id)
        return 0;
    for (int i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type == PT_TLS)
            module->shared_size = library->dlpi_phdr[i].p_memsz;
    return 1;
}

static DeviceStatus add_module(const struct gpcc_image *image, DeviceModule **loaded)
{
    void *library = NULL;
    size_t storage_id = 0;
    DEVICE_TRY(load_image(image, &library));
    if (!library || dlinfo(library, RTLD_DI_TLS_MODID, &storage_id) != 0)
        return fail_to_load(dlerror());
    struct gpcc_sim_module *state = dlsym(library, "gpcc_sim_state");
    if (!state || state->format != GPCC_SIM_FORMAT)
        return gpcc_device_fail(DEVICE_UNSUPPORTED,
                                "the simulated kernels come from another version of gpcc; rebuild them");
    DeviceModule *module = malloc(sizeof *module);
    if (!module)
        return gpcc_device_out_of_host_memory();
    *module = (DeviceModule){.library = library, .state = state, .storage_id = storage_id, .next = modules};
    dl_iterate_phdr(measure_shared_memory, module);
    *loaded = modules = module;
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_load_module(Device *device, const struct gpcc_module *module, DeviceModule **loaded)
{
    (void)device;
    if (gpcc_is_linked_statically())
        return gpcc_device_fail(DEVICE_UNSUPPORTED,
                                "a static program cannot load simulated kernels; link without -static");
    for (long i = 0; i < module->image_count; i++) {
        if (module->images[i].kind != GPCC_IMAGE_SIM)
            continue;
        DEVICE_TRY(gpcc_sim_lock());
        return gpcc_sim_unlock(add_module(&module->images[i], loaded));
    }
    return gpcc_device_fail(DEVICE_UNSUPPORTED,
                            "this program has no code for the simulated device; build it with -fgp-sim");
}

static DeviceStatus add_kernel(DeviceModule *module, const char *name, DeviceKernel *kernel)
{
    char *symbol = NULL;
    if (asprintf(&symbol, "gpcc_sim_kernel_%s", name) < 0)
        return gpcc_device_out_of_host_memory();
    const struct gpcc_sim_kernel *entry = dlsym(module->library, symbol);
    free(symbol);
    if (!entry)
        return gpcc_device_fail(DEVICE_FAILED, "there is no simulated kernel %s", name);

    size_t name_size = strlen(name) + 1;
    SimKernel *added = malloc(sizeof *added + name_size);
    if (!added)
        return gpcc_device_out_of_host_memory();
    *added = (SimKernel){.module = module, .entry = entry, .next = module->kernels};
    memcpy(added->name, name, name_size);
    module->kernels = added;
    *kernel = (DeviceKernel){.handle = added, .max_block_threads = SIM_MAX_BLOCK_THREADS};
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_find_kernel(Device *device, DeviceModule *module, const char *name,
                                  DeviceKernel *kernel)
{
    (void)device;
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(add_kernel(module, name, kernel));
}

DeviceStatus gpcc_sim_occupancy(Device *device, const DeviceKernel *kernel, int block_threads, int *blocks)
{
    (void)kernel;
    if (block_threads < 1)
        return gpcc_device_fail(DEVICE_FAILED, "a block has no threads");
    int warps = (block_threads + GPCC_SIM_WARP_SIZE - 1) / GPCC_SIM_WARP_SIZE;
    *blocks = device->properties.threads_per_multiprocessor / GPCC_SIM_WARP_SIZE / warps;
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_reserve_stack(Device *device, size_t bytes)
{
    (void)device;
    DEVICE_TRY(gpcc_sim_lock());
    while (stack_size / 4 < bytes)
        stack_size *= 2;
    return gpcc_sim_unlock(DEVICE_OK);
}

static bool is_valid_shape(const DeviceProperties *limits, const LaunchShape *shape)
{
    for (int axis = 0; axis < 3; axis++) {
        if (shape->block[axis] < 1 || shape->block[axis] > (unsigned)limits->max_block[axis])
            return false;
        if (shape->grid[axis] < 1 || shape->grid[axis] > (unsigned)limits->max_grid[axis])
            return false;
    }
    return shape->block[0] * shape->block[1] * shape->block[2] <= SIM_MAX_BLOCK_THREADS;
}

static void *find_shared_memory(const DeviceModule *module)
{
    void *shared = NULL;
    /* A thread's storage is made when it first asks for an address in it. */
    if (dlsym(module->library, "gpcc_sim_shared"))
        dlinfo(module->library, RTLD_DI_TLS_DATA, &shared);
    return shared;
}

DeviceStatus gpcc_sim_launch(DeviceStream *stream, const DeviceKernel *kernel, const LaunchShape *shape,
                             void **parameters)
{
    const SimKernel *sim = kernel->handle;
    if (!is_valid_shape(&stream->device->properties, shape))
        return gpcc_device_fail(DEVICE_FAILED, "cannot launch %u x %u x %u blocks of %u x %u x %u threads",
                                shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0],
                                shape->block[1], shape->block[2]);
    void *shared = find_shared_memory(sim->module);
    if (!shared)
        return gpcc_device_fail(DEVICE_FAILED, "cannot find the shared memory of %s", sim->name);

    DEVICE_TRY(gpcc_sim_lock());
    if (!gpcc_fiber_reserve((size_t)shape->block[0] * shape->block[1] * shape->block[2], stack_size))
        return gpcc_sim_unlock(
            gpcc_device_fail(DEVICE_OUT_OF_MEMORY, "out of host memory for the threads' stacks"));
    const SimLaunch launch = {
        .name = sim->name,
        .state = sim->module->state,
        .kernel = sim->entry,
        .shape = shape,
        .parameters = parameters,
        .shared = shared,
        .shared_size = sim->module->shared_size,
        .race = ((SimStream *)stream)->race,
    };
    /* Kernels call the host's libm, but must leave errno alone. */
    int saved_errno = errno;
    const char *fault = gpcc_sim_run_grid(&launch);
    errno = saved_errno;
    if (fault)
        gpcc_sim_break(sim->name, fault);
    return gpcc_sim_unlock(DEVICE_OK);
}
