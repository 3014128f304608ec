// Kernels for sim-races.c. Each starts with zeroed memory, and makes one mistake unless it is sound.
#define KERNEL(name, T)                                                                                      \
    extern "C" __global__ void name(T *, int);                                                               \
    GPCC_SIM_KERNEL(name)                                                                                    \
    extern "C" __global__ void name(T *memory, int is_sound)

KERNEL(add, int)
{
    if (is_sound)
        atomicAdd(memory, 1);
    else
        *memory += 1;
}

// A barrier orders nothing between blocks.
KERNEL(cross_blocks, int)
{
    if (threadIdx.x == 0)
        memory[blockIdx.x] = 1;
    __syncthreads();
    memory[2 + 64 * blockIdx.x + threadIdx.x] = memory[is_sound ? blockIdx.x : 1 - blockIdx.x];
}

KERNEL(share, int)
{
    __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    if (is_sound)
        __syncthreads();
    memory[64 * blockIdx.x + threadIdx.x] = values[63 - threadIdx.x];
}

// The next round must wait for this one's readers.
KERNEL(reuse, int)
{
    __shared__ int value;
    for (int round = 0; round < 2; round++) {
        if (threadIdx.x == 0)
            value = round;
        __syncthreads();
        memory[threadIdx.x] += value;
        if (is_sound)
            __syncthreads();
    }
}

// Groups of eight lanes meet. A shuffle orders no memory.
KERNEL(pass_in_warp, int)
{
    unsigned lanes = 0xffu << threadIdx.x % warpSize / 8 * 8;
    memory[threadIdx.x] = 1;
    if (is_sound)
        __syncwarp(lanes);
    else
        __shfl_xor_sync(lanes, 0, 1);
    memory[64 + threadIdx.x] = memory[threadIdx.x ^ 7];
}

// The block that ends last reads what all have written.
KERNEL(end_last, unsigned)
{
    if (threadIdx.x == 5)
        memory[1 + blockIdx.x] = 7;
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0) {
        if (is_sound)
            __threadfence();
        is_last = atomicInc(memory, gridDim.x) == gridDim.x - 1;
        __threadfence();
    }
    if (__syncthreads_or(is_last))
        memory[64 + threadIdx.x] = memory[1 + threadIdx.x % gridDim.x];
}

KERNEL(set_flag, int)
{
    *memory = is_sound ? 1 : threadIdx.x % 2;
}

// Reading a maximum as it grows is harmless, and so is any volatile read.
KERNEL(watch_update, int)
{
    if (memory[0] < (int)threadIdx.x)
        atomicMax(&memory[0], (int)threadIdx.x);
    atomicAdd(&memory[1], 1);
    int *own = &memory[2 + 64 * blockIdx.x + threadIdx.x];
    if (is_sound)
        *own = *(volatile int *)&memory[1];
    else
        *own = memory[1];
}

KERNEL(split_word, char)
{
    if (threadIdx.x == 0)
        *(long *)memory = -1;
    else
        memory[(is_sound ? 7 : 6) + threadIdx.x] = 1;
}

// Some rows lie across two pages.
KERNEL(copy_rows, char)
{
    char row[200];
    memset(row, 1 + threadIdx.x, sizeof row);
    memcpy(memory + threadIdx.x * (is_sound ? 200 : 199), row, sizeof row);
}

KERNEL(load_word, char)
{
    memory[64 + threadIdx.x] = *(unsigned *)(memory + (is_sound ? 4 : 2)) == 0;
}
