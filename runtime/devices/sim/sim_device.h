/* What the files of the simulated device share.

   It does all work at once, under one lock, and checks what a card would: that addresses are of the right
   kind, and that a launch is within the limits. As on a card, a kernel's fault fails all later calls. */
#ifndef GPCC_DEVICES_SIM_SIM_DEVICE_H
#define GPCC_DEVICES_SIM_SIM_DEVICE_H

#include "../device.h"
#include "shim.h"

enum {
    SIM_MAX_BLOCK_THREADS = 1024,
    SIM_RACE_BYTES = 400
};

typedef struct {
    DeviceStream base;
    char race[SIM_RACE_BYTES]; /* the first that has not been taken, or empty */
    char taken_race[SIM_RACE_BYTES];
} SimStream;

/* What memory holds before it is written: a NaN as float and as double, and huge as an integer. */
#define SIM_POISON 0x7ff5a5a57ff5a5a5UL

/* Takes the lock, unless the device is broken or was inherited through fork. */
DeviceStatus gpcc_sim_lock(void);
/* Drops the lock and returns 'status'. */
DeviceStatus gpcc_sim_unlock(DeviceStatus status);
/* Under the lock: makes all later calls fail. */
void gpcc_sim_break(const char *kernel, const char *reason);

/* scheduler.c */

typedef struct {
    const char *name;
    struct gpcc_sim_module *state;
    const struct gpcc_sim_kernel *kernel;
    const LaunchShape *shape;
    void **parameters;
    void *shared; /* the module's __shared__ variables */
    size_t shared_size;
    char *race; /* the stream's */
} SimLaunch;

/* Under the lock: runs all the threads of a launch, given a fiber for each of a block. Returns null, or what
 * went wrong. */
const char *gpcc_sim_run_grid(const SimLaunch *launch);

/* kernels.c */
DeviceStatus gpcc_sim_load_module(Device *device, const struct gpcc_module *module, DeviceModule **loaded);
DeviceStatus gpcc_sim_find_kernel(Device *device, DeviceModule *module, const char *name,
                                  DeviceKernel *kernel);
DeviceStatus gpcc_sim_occupancy(Device *device, const DeviceKernel *kernel, int block_threads, int *blocks);
DeviceStatus gpcc_sim_reserve_stack(Device *device, size_t bytes);
DeviceStatus gpcc_sim_launch(DeviceStream *stream, const DeviceKernel *kernel, const LaunchShape *shape,
                             void **parameters);

/* memory.c */
void gpcc_sim_poison(void *memory, size_t size);
DeviceStatus gpcc_sim_available_memory(Device *device, size_t *bytes);
DeviceStatus gpcc_sim_allocate(Device *device, size_t size, void **memory);
DeviceStatus gpcc_sim_release(Device *device, void *memory);
DeviceStatus gpcc_sim_allocate_pinned(Device *device, size_t size, void **memory);
DeviceStatus gpcc_sim_release_pinned(Device *device, void *memory, size_t size);
DeviceStatus gpcc_sim_copy(DeviceStream *stream, CopyDirection direction, void *to, const void *from,
                           size_t size);
DeviceStatus gpcc_sim_copy_rows(DeviceStream *stream, CopyDirection direction, const DeviceRows *rows);
DeviceStatus gpcc_sim_store(DeviceStream *stream, void *to, const void *from, size_t size);
DeviceStatus gpcc_sim_copy_pieces(DeviceStream *stream, const DevicePiece *pieces, size_t count);
DeviceStatus gpcc_sim_fill(DeviceStream *stream, void *memory, unsigned char byte, size_t size);
DeviceStatus gpcc_sim_exclusive_or(DeviceStream *stream, void *into, const void *from, size_t size);

#endif
