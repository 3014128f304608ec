// Folding the values of many threads in a fixed order, so that two runs agree.

//@ shuffled
// The value that another lane of the warp holds, for any type.
template <class T>
__device__ __forceinline__ T shuffled(unsigned lanes, const T &value, unsigned source)
{
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned &word : words)
        word = __shfl_sync(lanes, word, source);
    T result;
    memcpy(&result, words, sizeof(T));
    return result;
}

//@ lane_mask
// Which threads of the warp are among this thread's 'width' lanes. Over 32 lanes are the whole block.
__device__ __forceinline__ unsigned lane_mask(unsigned width)
{
    return width >= 32 ? ~0U : ((1U << width) - 1) << (rank_in_block() & (32 - width));
}

//@ wait_for_lanes
__device__ __forceinline__ void wait_for_lanes(unsigned width)
{
    if (width > 32)
        __syncthreads();
    else
        __syncwarp(lane_mask(width));
}

//@ all_arrive
// A thread that has ended holds up no barrier, and has no vote.
__device__ __forceinline__ bool all_arrive(unsigned width)
{
    if (width > 32)
        return __syncthreads_count(1) == width;
    unsigned mask = lane_mask(width);
    __syncwarp(mask);
    return __ballot_sync(mask, 1) == mask;
}

//@ fold_lanes
// Every lane gets the fold of all their values.
template <class Operation, class T>
__device__ __forceinline__ T fold_lanes(T value, unsigned width)
{
    unsigned lane = rank_in_block() % 32, mask = lane_mask(width);
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        if (distance >= width)
            break;
        T other = shuffled(mask, value, lane ^ distance);
        value = lane & distance ? Operation::apply(other, value) : Operation::apply(value, other);
    }
    if (width <= 32)
        return value;
    __shared__ T of_warp[32];
    if (lane == 0)
        of_warp[rank_in_block() / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (unsigned warp = 1; warp < width / 32; warp++)
        value = Operation::apply(value, of_warp[warp]);
    __syncthreads();
    return value;
}

//@ from_first_lane
template <class T>
__device__ __forceinline__ T from_first_lane(T value, unsigned width)
{
    if (width <= 32)
        return shuffled(lane_mask(width), value, rank_in_block() & (32 - width));
    __shared__ char bytes[sizeof(T)] __align__(16);
    if (rank_in_block() == 0)
        memcpy(bytes, &value, sizeof(T));
    __syncthreads();
    memcpy(&value, bytes, sizeof(T));
    __syncthreads();
    return value;
}

//@ shared_memory
// The simulated device has room for the most that a launch may ask for: GPCC_SHARED_BYTES.
__device__ __forceinline__ char *shared_memory()
{
#ifdef GPCC_SIM
    __shared__ char slabs[40960] __align__(16);
#else
    extern __shared__ __align__(16) char slabs[];
#endif
    return slabs;
}

//@ reduce
// Leaves in lane 0 the fold of the first 'count' lanes. All 'present' lanes of the warp call it.
template <auto combine, class T>
__device__ __forceinline__ void fold_warp(T &value, int count, int present)
{
    int lane = rank_in_block() % 32;
    unsigned lanes = present >= 32 ? ~0U : (1U << present) - 1;
    for (int distance = 1; distance < 32 && distance < count; distance *= 2) {
        bool has_partner = lane % (2 * distance) == 0 && lane + distance < count;
        T other = shuffled(lanes, value, has_partner ? lane + distance : lane);
        if (has_partner)
            combine(&value, &other);
    }
}

// Reads what another block wrote, past this processor's cache.
template <class T>
__device__ __forceinline__ T read_fresh(const T *source)
{
    T value;
    if constexpr (alignof(T) >= 4) {
        unsigned words[sizeof(T) / 4];
        for (unsigned i = 0; i < sizeof(T) / 4; i++)
            words[i] = ((const volatile unsigned *)source)[i];
        memcpy(&value, words, sizeof(T));
    } else {
        for (unsigned i = 0; i < sizeof(T); i++)
            ((char *)&value)[i] = ((const volatile char *)source)[i];
    }
    return value;
}

// Thread 0 stores in 'total' the fold of the block's first 'count' threads.
template <auto combine, class T>
__device__ __forceinline__ void fold_block(T value, int count, T *total)
{
    int rank = rank_in_block(), warp = rank / 32, warps = (count + 31) / 32;
    int present = threads_in_block() - 32 * warp;
    fold_warp<combine>(value, count - 32 * warp, present);
    if constexpr (sizeof(T) <= 256) {
        __shared__ T warp_totals[32];
        if (rank % 32 == 0)
            warp_totals[warp] = value;
        __syncthreads();
        if (rank < warps)
            value = warp_totals[rank];
        if (warp == 0)
            fold_warp<combine>(value, warps, present);
    } else {
        // Large records would fill shared memory, so the warps hand theirs over one by one.
        for (int turn = 1; turn < warps; turn++) {
            if (rank == 32 * turn)
                *total = value;
            __syncthreads();
            if (rank == 0) {
                T other = read_fresh(total);
                combine(&value, &other);
            }
            __syncthreads();
        }
    }
    if (rank == 0)
        *total = value;
}

// The result stays on the device for later kernels, and the host reads the echo.
template <class T>
__device__ __forceinline__ void echo_result(status_t status)
{
    if (status.echo && rank_in_block() == 0)
        *(T *)status.echo = *(T *)status.result;
}

// Each block leaves its total in 'partials'. Whichever ends last folds those, in the order of the blocks.
template <auto combine, class T>
__device__ __forceinline__ void reduce(const T *record, status_t status)
{
    T *partials = (T *)status.partials;
    long blocks = blocks_in_grid();
    int rank = rank_in_block(), threads = threads_in_block();
    fold_block<combine>(*record, threads, blocks == 1 ? (T *)status.result : partials + block_rank());
    if (blocks == 1)
        return echo_result<T>(status);

    bool is_last = false;
    if (rank == 0) {
        __threadfence();
        is_last = atomicInc(status.blocks_done, blocks - 1) == blocks - 1;
        __threadfence();
    }
    if (!__syncthreads_or(is_last))
        return;

    long share = (blocks + threads - 1) / threads;
    long first = rank * share;
    T value = first < blocks ? read_fresh(partials + first) : *record;
    // Small records are fetched several at a time, since the whole card waits for this block.
    constexpr int batch = sizeof(T) <= 8 ? 8 : sizeof(T) <= 32 ? 2 : 1;
    long end = first + share < blocks ? first + share : blocks;
    for (long block = first + 1; block < end; block += batch) {
        T others[batch];
#pragma unroll
        for (int i = 0; i < batch; i++)
            others[i] = read_fresh(partials + (block + i < end ? block + i : block));
#pragma unroll
        for (int i = 0; i < batch; i++)
            if (block + i < end)
                combine(&value, &others[i]);
    }
    fold_block<combine>(value, (blocks + share - 1) / share, (T *)status.result);
    echo_result<T>(status);
}
