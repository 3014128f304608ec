/* What the CUDA baselines share: checked calls, counted copies, a kernel clock and block reductions.
   Baselines do not free device memory, because their time ends when the results are on the host. */
#ifndef CUDA_SIDE_CUH
#define CUDA_SIDE_CUH

#include <stddef.h>

constexpr int BLOCK = 256;
constexpr int WARP = 32;

void check(cudaError_t status);
void *allocate_on_device(size_t bytes);
void copy_up(void *device, const void *host, size_t bytes);
void copy_down(void *host, const void *device, size_t bytes);

/* The device time between each such pair adds up to the baseline's kernel time. */
void begin_kernels();
void end_kernels();

/* As many blocks of BLOCK threads as the card runs at once: the grid for a grid-stride loop. */
int resident_blocks();

inline int blocks_for(long count, int per_block = BLOCK)
{
    return (count + per_block - 1) / per_block;
}

template <typename T>
T *device_array(size_t count)
{
    return (T *)allocate_on_device(count * sizeof(T));
}

template <typename T>
T *device_zeros(size_t count)
{
    T *array = device_array<T>(count);
    check(cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

template <typename T>
T *upload(const T *host, size_t count)
{
    T *array = device_array<T>(count);
    copy_up(array, host, count * sizeof(T));
    return array;
}

template <typename T>
T *duplicate(const T *device, size_t count)
{
    T *array = device_array<T>(count);
    check(cudaMemcpy(array, device, count * sizeof(T), cudaMemcpyDeviceToDevice));
    return array;
}

template <typename T>
void download(T *host, const T *device, size_t count)
{
    copy_down(host, device, count * sizeof(T));
}

__device__ inline int thread_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int thread_count()
{
    return gridDim.x * blockDim.x;
}

/* Combines one value from each of a block's BLOCK threads; thread 0 gets the result. Once per kernel. */
template <typename Combine>
__device__ double reduce_block(double value, Combine combine)
{
    __shared__ double of_warp[BLOCK / WARP];
    for (int distance = WARP / 2; distance; distance /= 2)
        value = combine(value, __shfl_down_sync(~0u, value, distance));
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int warp = 1; warp < BLOCK / WARP; warp++)
            value = combine(value, of_warp[warp]);
    return value;
}

__device__ inline double block_sum(double value)
{
    return reduce_block(value, [](double a, double b) { return a + b; });
}

__device__ inline void add_to_total(double *total, double value)
{
    value = block_sum(value);
    if (threadIdx.x == 0)
        atomicAdd(total, value);
}

#endif
