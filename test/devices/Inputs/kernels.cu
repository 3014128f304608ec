// Kernels for the device tests, for both NVRTC and the simulated device.
#ifndef FUNCTION
#define FUNCTION sqrt
#endif

struct Scale {
    char unused;
    double factor;
};

extern "C" __global__ void scale(char offset, Scale by, long n, const double *__restrict__ in, double *out)
{
    for (long i = blockIdx.x * (long)blockDim.x + threadIdx.x; i < n; i += (long)gridDim.x * blockDim.x)
        out[i] = FUNCTION(in[i]) * by.factor + offset;
}

extern "C" __global__ void nothing()
{
}

// Every thread of a three-dimensional launch adds one to its own cell.
extern "C" __global__ void visit(int *cells)
{
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    atomicAdd(&cells[block * blockDim.x * blockDim.y * blockDim.z + thread], 1);
}

extern "C" __global__ void sum(long n, unsigned long long *total)
{
    __shared__ long warps[32];
    long value = 0;
    for (long i = blockIdx.x * (long)blockDim.x + threadIdx.x; i < n; i += (long)gridDim.x * blockDim.x)
        value += i;
    for (int delta = warpSize / 2; delta > 0; delta /= 2)
        value += __shfl_down_sync(~0u, value, delta);
    if (threadIdx.x % warpSize == 0)
        warps[threadIdx.x / warpSize] = value;
    __syncthreads();
    if (threadIdx.x == 0)
        for (unsigned warp = 0; warp < blockDim.x / warpSize; warp++)
            atomicAdd(total, (unsigned long long)warps[warp]);
}

#ifndef GPCC_SIM
__device__ void gpcc_exit_thread()
{
    asm volatile("exit;");
}
#endif

// One block of 64 threads, of which the last 8 leave. Each of the others writes 8 answers.
extern "C" __global__ void cooperate(unsigned *answers)
{
    unsigned thread = threadIdx.x;
    if (thread >= 56)
        gpcc_exit_thread();
    unsigned *mine = answers + 8 * thread;
    mine[0] = __ballot_sync(~0u, thread % 2);
    mine[1] = __shfl_sync(~0u, thread, 3, 8);
    mine[2] = __shfl_up_sync(~0u, thread, 2);
    mine[3] = __shfl_xor_sync(~0u, (double)thread, 1);
    mine[4] = __syncthreads_count(thread % 4 == 0);
    mine[5] = __isLocal(&thread) + 2 * __isLocal(answers);
    mine[6] = __popc(thread) + __clz(thread) + __ffs(thread);
    mine[7] = __byte_perm(__float_as_uint(1.0f), thread, 0x4123);
}

// Groups of eight lanes add up their thread numbers, each group a different number of times.
extern "C" __global__ void sum_groups(unsigned *totals)
{
    unsigned mask = 0xffu << threadIdx.x % warpSize / 8 * 8;
    for (unsigned round = 0; round <= threadIdx.x / 8; round++) {
        unsigned value = threadIdx.x;
        for (int flipped = 4; flipped > 0; flipped /= 2)
            value += __shfl_xor_sync(mask, value, flipped, 8);
        totals[threadIdx.x] += value;
    }
}

__device__ __noinline__ long descend(int depth)
{
    volatile long frame[4] = {depth};
    return depth ? descend(depth - 1) + frame[0] : 0;
}

extern "C" __global__ void recurse(int depth, long *result)
{
    *result = descend(depth);
}

#ifndef GPCC_SIM
// No card has such a frame for each of its threads.
extern "C" __global__ void hoard(int place, long *result)
{
    volatile char frame[500000];
    frame[place] = 1;
    *result = frame[0];
}
#endif

extern "C" __global__ void trap()
{
    __trap();
}

// Mistakes that the simulated device must show.

extern "C" __global__ void take_tickets(unsigned *next, unsigned *tickets)
{
    tickets[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(next, 1u);
}

extern "C" __global__ void miss_barrier(double *seen)
{
    __shared__ double value;
    if (threadIdx.x == 0)
        value = 1;
    seen[blockIdx.x * blockDim.x + threadIdx.x] = *(volatile double *)&value;
}

extern "C" __global__ void deadlock()
{
    if (threadIdx.x % 2)
        __syncthreads();
    else
        __syncwarp();
}

extern "C" __global__ void store(char *address)
{
    *address = 1;
}

#ifdef GPCC_SIM
GPCC_SIM_KERNEL(scale)
GPCC_SIM_KERNEL(nothing)
GPCC_SIM_KERNEL(visit)
GPCC_SIM_KERNEL(sum)
GPCC_SIM_KERNEL(cooperate)
GPCC_SIM_KERNEL(sum_groups)
GPCC_SIM_KERNEL(recurse)
GPCC_SIM_KERNEL(trap)
GPCC_SIM_KERNEL(take_tickets)
GPCC_SIM_KERNEL(miss_barrier)
GPCC_SIM_KERNEL(deadlock)
GPCC_SIM_KERNEL(store)
#endif
