// Brief launches that repeat go as graphs to a mock driver, and run in order whatever interrupts them.
// RUN: %gcc -O2 %s %runtime -o %t && %t
#include "Inputs/mock.h"

enum {
    STEPS = 20000,
    MAX_NODES = 1000
};

static long wanted[STEPS], queued, ran, launches;
static long nodes[MAX_NODES], node_count;

static void run(long value)
{
    EXPECT(ran < queued && wanted[ran++] == value);
}

static CudaResult launch_kernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                                unsigned y, unsigned z, unsigned shared, void *handle, void **parameters)
{
    launches++;
    run(*(long *)parameters[0]);
    return CUDA_SUCCESS;
}

static CudaResult create_graph(void **graph)
{
    node_count = 0;
    *graph = nodes;
    return CUDA_SUCCESS;
}

static CudaResult add_node(void **node, void *graph, void *const *before, size_t count,
                           const CudaKernelNode *kernel)
{
    EXPECT(node_count == 0 ? count == 0 : count == 1 && *before == &nodes[node_count - 1]);
    *node = &nodes[node_count];
    nodes[node_count++] = *(long *)kernel->parameters[0];
    return CUDA_SUCCESS;
}

static CudaResult instantiate(void **instance, void *graph)
{
    *instance = graph;
    return CUDA_SUCCESS;
}

static CudaResult launch_graph(void)
{
    launches++;
    for (long i = 0; i < node_count; i++)
        run(nodes[i]);
    return CUDA_SUCCESS;
}

static void mock_driver(void)
{
    CudaDriver *driver = &gpcc_cuda_driver;
    driver->cuLaunchKernel = (void *)launch_kernel;
    driver->cuGraphCreate = (void *)create_graph;
    driver->cuGraphAddKernelNode = add_node;
    driver->cuGraphInstantiateWithFlags = (void *)instantiate;
    driver->cuGraphLaunch = (void *)launch_graph;
}

/* Returns the number of launches that the driver saw. */
static long run_steps(long period, long odd_every, long wait_every)
{
    static const DeviceKernel kernel = {.parameter_count = 1, .parameter_sizes = {sizeof(long)}};
    const LaunchShape shape = line_of(1, 32);
    queued = ran = launches = 0;
    for (long step = 1; step <= STEPS; step++) {
        long value = wanted[queued++] = step % odd_every ? step % period : -step;
        MUST(operations->launch_brief(stream, &kernel, &shape, (void *[]){&value}));
        if (step % wait_every == 0 || step == STEPS) {
            MUST(operations->wait(stream));
            EXPECT(ran == queued);
        }
    }
    return launches;
}

int main(void)
{
    open_mock();
    mock_driver();
    for (long period = 1; period <= 16; period++) {
        EXPECT(run_steps(period, STEPS, STEPS) < STEPS / 20);
        EXPECT(run_steps(period, 1777, 3001) < STEPS / 2);
    }
    EXPECT(run_steps(STEPS, STEPS, STEPS) == STEPS);
    MUST(operations->destroy_stream(stream));
}
