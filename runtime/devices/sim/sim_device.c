/* The simulated device: its properties, lock, streams and events, and its table. */
#include "sim_device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct DeviceEvent {
    bool is_timed, is_recorded;
    double seconds;
};

/* So small that grid-stride loops stride in ordinary tests. */
static Device sim = {
    .operations = &gpcc_sim_operations,
    .properties = {.name = "simulated device",
                   .multiprocessors = 3,
                   .warp_size = GPCC_SIM_WARP_SIZE,
                   .threads_per_multiprocessor = SIM_MAX_BLOCK_THREADS,
                   .max_block = {SIM_MAX_BLOCK_THREADS, SIM_MAX_BLOCK_THREADS, 64},
                   .max_grid = {2147483647, 65535, 65535}},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char fault[400];
static atomic_bool is_broken; /* 'fault' is set */
static bool is_inherited;

static void note_fork(void)
{
    is_inherited = true;
}

static DeviceStatus refuse_child(void)
{
    return gpcc_device_fail(DEVICE_ABSENT,
                            "a forked child cannot use the simulated device once its parent has");
}

DeviceStatus gpcc_sim_lock(void)
{
    if (is_inherited)
        return refuse_child();
    pthread_mutex_lock(&lock);
    return is_broken ? gpcc_sim_unlock(gpcc_device_fail(DEVICE_FAILED, "%s", fault)) : DEVICE_OK;
}

DeviceStatus gpcc_sim_unlock(DeviceStatus status)
{
    pthread_mutex_unlock(&lock);
    return status;
}

void gpcc_sim_break(const char *kernel, const char *reason)
{
    snprintf(fault, sizeof fault, "%s (in simulated kernel %s)", reason, kernel);
    is_broken = true;
}

static DeviceStatus check_health(void)
{
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(DEVICE_OK);
}

static DeviceStatus count_devices(int *count)
{
    *count = is_inherited ? 0 : 1;
    return is_inherited ? refuse_child() : DEVICE_OK;
}

static void set_up(void)
{
    sim.properties.memory = (size_t)sysconf(_SC_PHYS_PAGES) / 2 * (size_t)sysconf(_SC_PAGESIZE);
    pthread_atfork(NULL, NULL, note_fork);
}

static DeviceStatus open_device(int ordinal, Device **device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (is_inherited)
        return refuse_child();
    if (ordinal != 0)
        return gpcc_device_fail(DEVICE_ABSENT, "there is no simulated device %d", ordinal);
    pthread_once(&once, set_up);
    *device = &sim;
    return DEVICE_OK;
}

static bool is_usable(const Device *device)
{
    (void)device;
    return !is_inherited && !is_broken;
}

static bool has_failed(const Device *device)
{
    (void)device;
    return !is_inherited && is_broken;
}

static DeviceStatus create_stream(Device *device, DeviceStream **stream)
{
    DEVICE_TRY(check_health());
    SimStream *created = malloc(sizeof *created);
    if (!created)
        return gpcc_device_out_of_host_memory();
    *created = (SimStream){.base.device = device};
    *stream = &created->base;
    return DEVICE_OK;
}

static const char *take_race(DeviceStream *stream)
{
    SimStream *own = (SimStream *)stream;
    if (!*own->race)
        return NULL;
    memcpy(own->taken_race, own->race, sizeof own->race);
    *own->race = '\0';
    return own->taken_race;
}

static DeviceStatus destroy_stream(DeviceStream *stream)
{
    free(stream);
    return check_health();
}

static DeviceStatus wait_stream(DeviceStream *stream)
{
    (void)stream;
    return check_health();
}

static DeviceStatus create_event(Device *device, bool timed, DeviceEvent **event)
{
    (void)device;
    DEVICE_TRY(check_health());
    *event = malloc(sizeof **event);
    if (!*event)
        return gpcc_device_out_of_host_memory();
    **event = (DeviceEvent){.is_timed = timed};
    return DEVICE_OK;
}

static DeviceStatus destroy_event(Device *device, DeviceEvent *event)
{
    (void)device;
    free(event);
    return check_health();
}

static DeviceStatus record_event(DeviceStream *stream, DeviceEvent *event)
{
    (void)stream;
    DEVICE_TRY(gpcc_sim_lock());
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->seconds = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    event->is_recorded = true;
    return gpcc_sim_unlock(DEVICE_OK);
}

static DeviceStatus follow_event(DeviceStream *stream, DeviceEvent *event)
{
    (void)stream;
    (void)event;
    return check_health();
}

static DeviceStatus wait_event(Device *device, DeviceEvent *event)
{
    (void)device;
    (void)event;
    return check_health();
}

static DeviceStatus seconds_between(Device *device, DeviceEvent *start, DeviceEvent *end, double *seconds)
{
    DEVICE_TRY(wait_event(device, end));
    if (!start->is_timed || !end->is_timed || !start->is_recorded || !end->is_recorded)
        return gpcc_device_fail(DEVICE_FAILED, "an event has no time");
    *seconds = end->seconds - start->seconds;
    return DEVICE_OK;
}

const DeviceOperations gpcc_sim_operations = {
    .name = "sim",
    .count = count_devices,
    .open = open_device,
    .is_usable = is_usable,
    .has_failed = has_failed,
    .load_module = gpcc_sim_load_module,
    .find_kernel = gpcc_sim_find_kernel,
    .occupancy = gpcc_sim_occupancy,
    .reserve_stack = gpcc_sim_reserve_stack,
    .launch = gpcc_sim_launch,
    .take_race = take_race,
    .available_memory = gpcc_sim_available_memory,
    .allocate = gpcc_sim_allocate,
    .release = gpcc_sim_release,
    .allocate_pinned = gpcc_sim_allocate_pinned,
    .release_pinned = gpcc_sim_release_pinned,
    .copy = gpcc_sim_copy,
    .copy_rows = gpcc_sim_copy_rows,
    .store = gpcc_sim_store,
    .copy_pieces = gpcc_sim_copy_pieces,
    .fill = gpcc_sim_fill,
    .exclusive_or = gpcc_sim_exclusive_or,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .wait = wait_stream,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .follow_event = follow_event,
    .wait_event = wait_event,
    .seconds_between = seconds_between,
};
