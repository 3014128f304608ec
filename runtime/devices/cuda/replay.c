#include "cuda_device.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PERIOD = 16,
    MAX_PARAMETER_BYTES = 1024,
    /* Making a graph takes about as long as half this many launches. */
    REPEATS_BEFORE_HOLDING = 256,
    GRAPH_LAUNCHES = 64
};

typedef struct {
    const DeviceKernel *kernel;
    LaunchShape shape;
    size_t size;
    char values[MAX_PARAMETER_BYTES]; /* of the parameters, end to end */
} Launch;

struct Replay {
    atomic_bool is_watching; /* the stream's latest work was a brief launch */
    pthread_mutex_t lock;    /* for ending that */

    Launch recent[MAX_PERIOD];
    size_t seen;                    /* in a row; launch k is in recent[k % MAX_PERIOD] */
    size_t repeats[MAX_PERIOD + 1]; /* launches in a row that equalled the one this many before */

    Launch cycle[MAX_PERIOD];
    size_t period;
    void *graph;         /* may be null */
    size_t graph_length; /* in launches: whole cycles */
    bool is_holding;
    size_t held;
};

static bool describe(Launch *launch, const DeviceKernel *kernel, const LaunchShape *shape, void **parameters)
{
    launch->kernel = kernel;
    launch->shape = *shape;
    launch->size = 0;
    for (int i = 0; i < kernel->parameter_count; i++) {
        size_t size = kernel->parameter_sizes[i];
        if (size > MAX_PARAMETER_BYTES - launch->size)
            return false;
        memcpy(launch->values + launch->size, parameters[i], size);
        launch->size += size;
    }
    return kernel->parameter_count > 0;
}

static void point_at_values(Launch *launch, void **parameters)
{
    char *value = launch->values;
    for (int i = 0; i < launch->kernel->parameter_count; i++) {
        parameters[i] = value;
        value += launch->kernel->parameter_sizes[i];
    }
}

static bool is_same(const Launch *a, const Launch *b)
{
    return a->kernel == b->kernel && memcmp(a->values, b->values, a->size) == 0 &&
           memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

static void copy_launch(Launch *to, const Launch *from)
{
    memcpy(to, from, offsetof(Launch, values) + from->size);
}

/* The caller was told that held launches were queued, so a refusal now loses work. */
static DeviceStatus as_queued(DeviceStatus status)
{
    return status == DEVICE_OUT_OF_MEMORY ? DEVICE_FAILED : status;
}

static DeviceStatus send_held(DeviceStream *stream, Replay *replay)
{
    size_t held = replay->held;
    replay->held = 0;
    replay->is_holding = false;
    for (size_t i = 0; i < held; i++) {
        Launch *launch = &replay->cycle[i % replay->period];
        void *parameters[DEVICE_MAX_PARAMETERS];
        point_at_values(launch, parameters);
        DEVICE_TRY(as_queued(gpcc_cuda_launch_now(stream, launch->kernel, &launch->shape, parameters)));
    }
    return DEVICE_OK;
}

DeviceStatus gpcc_cuda_send_held(DeviceStream *stream)
{
    Replay *replay = ((CudaStream *)stream)->replay;
    if (!replay || !replay->is_watching)
        return DEVICE_OK;
    pthread_mutex_lock(&replay->lock);
    DeviceStatus status = send_held(stream, replay);
    replay->seen = 0;
    replay->is_watching = false;
    pthread_mutex_unlock(&replay->lock);
    return status;
}

static bool add_nodes(Device *device, Replay *replay, void *graph)
{
    void *last = NULL;
    for (size_t i = 0; i < replay->graph_length; i++) {
        Launch *launch = &replay->cycle[i % replay->period];
        void *parameters[DEVICE_MAX_PARAMETERS], *before = last;
        point_at_values(launch, parameters);
        const CudaKernelNode node = {
            .function = launch->kernel->handle, .shape = launch->shape, .parameters = parameters};
        if (CUDA_RESULT(device, cuGraphAddKernelNode, &last, graph, before ? &before : NULL, i > 0, &node) !=
            CUDA_SUCCESS)
            return false;
    }
    return true;
}

/* One that is in flight lasts until it has run. */
static void drop_graph(Device *device, Replay *replay)
{
    if (replay->graph)
        (void)CUDA_RESULT(device, cuGraphExecDestroy, replay->graph);
    replay->graph = NULL;
}

/* Without a graph, launches are only slower. A broken device shows at the next one. */
static void make_graph(Device *device, Replay *replay)
{
    void *graph = NULL, *instance = NULL;
    drop_graph(device, replay);
    if (CUDA_RESULT(device, cuGraphCreate, &graph, 0) != CUDA_SUCCESS)
        return;
    if (add_nodes(device, replay, graph) &&
        CUDA_RESULT(device, cuGraphInstantiateWithFlags, &instance, graph, 0) == CUDA_SUCCESS)
        replay->graph = instance;
    (void)CUDA_RESULT(device, cuGraphDestroy, graph);
}

/* The latest 'period' launches are expected again. */
static void start_holding(Device *device, Replay *replay, size_t period)
{
    bool is_known = replay->graph && replay->period == period;
    replay->period = period;
    replay->graph_length = GRAPH_LAUNCHES / period * period;
    for (size_t i = 0; i < period; i++) {
        const Launch *launch = &replay->recent[(replay->seen - period + i) % MAX_PERIOD];
        is_known = is_known && is_same(&replay->cycle[i], launch);
        copy_launch(&replay->cycle[i], launch);
    }
    if (!is_known)
        make_graph(device, replay);
    replay->is_holding = replay->graph != NULL;
    replay->seen = 0;
}

static void watch(Device *device, Replay *replay, const Launch *launch)
{
    size_t found = 0;
    for (size_t period = MAX_PERIOD; period > 0; period--) {
        bool is_repeat =
            period <= replay->seen && is_same(launch, &replay->recent[(replay->seen - period) % MAX_PERIOD]);
        replay->repeats[period] = is_repeat ? replay->repeats[period] + 1 : 0;
        if (replay->repeats[period] >= REPEATS_BEFORE_HOLDING)
            found = period;
    }
    copy_launch(&replay->recent[replay->seen++ % MAX_PERIOD], launch);
    if (found)
        start_holding(device, replay, found);
}

static Replay *replay_of(DeviceStream *stream)
{
    CudaStream *cuda = (CudaStream *)stream;
    if (!cuda->replay) {
        cuda->replay = calloc(1, sizeof *cuda->replay);
        if (cuda->replay)
            pthread_mutex_init(&cuda->replay->lock, NULL);
    }
    return cuda->replay;
}

DeviceStatus gpcc_cuda_launch_brief(DeviceStream *stream, const DeviceKernel *kernel,
                                    const LaunchShape *shape, void **parameters)
{
    Replay *replay = replay_of(stream);
    Launch launch;
    if (!replay || !describe(&launch, kernel, shape, parameters))
        return gpcc_cuda_launch(stream, kernel, shape, parameters);
    atomic_store_explicit(&replay->is_watching, true, memory_order_relaxed);
    if (replay->is_holding && is_same(&launch, &replay->cycle[replay->held % replay->period])) {
        replay->held = (replay->held + 1) % replay->graph_length;
        return replay->held > 0
                   ? DEVICE_OK
                   : as_queued(CUDA_CALL(stream->device, cuGraphLaunch, replay->graph, stream->handle));
    }
    DEVICE_TRY(send_held(stream, replay));
    DEVICE_TRY(gpcc_cuda_launch_now(stream, kernel, shape, parameters));
    watch(stream->device, replay, &launch);
    return DEVICE_OK;
}

void gpcc_cuda_free_replay(DeviceStream *stream)
{
    Replay *replay = ((CudaStream *)stream)->replay;
    if (!replay)
        return;
    drop_graph(stream->device, replay);
    pthread_mutex_destroy(&replay->lock);
    free(replay);
}
