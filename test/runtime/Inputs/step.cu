// The kernel of step.h, and those of hand-back.c.
#include "step.h"

#include <gpcc/runtime.h>

template <class T>
__device__ T *look_up(T *pointer, const gpcc_map &map)
{
    for (long k = -1; k < map.count; k++) {
        const gpcc_span &span = k < 0 ? map.largest : map.spans[k];
        if ((unsigned long)pointer - span.host_begin < span.size)
            return (T *)((char *)pointer + span.shift);
    }
    return nullptr;
}

extern "C" __global__ void step(Step step, unsigned *to, const unsigned *from, long begin, long end,
                                gpcc_bounds bounds, gpcc_map map, gpcc_status status)
{
    for (long row = begin + blockIdx.y * blockDim.y + threadIdx.y; row < end; row += gridDim.y * blockDim.y) {
        for (long column = blockIdx.x * blockDim.x + threadIdx.x; column < step.columns;
             column += gridDim.x * blockDim.x) {
            unsigned *target = to + STEP_INDEX(step.to, row, column);
            const unsigned *source = from + STEP_SOURCE(step, row, column);
            if (step.flags & STEP_BY_ROWS) {
                target = look_up(((unsigned **)to)[row] + column, map);
                source = look_up(((unsigned **)from)[row] + column, map);
            }
            if (step.flags & STEP_GATHERS && (unsigned long)((char *)source - bounds.begin) >= bounds.size) {
                *status.fault = {GPCC_FAULT_RANGE, bounds.array};
                return;
            }
            if (STEP_WRITES(step, *source))
                *target = 3 * *source + step.salt;
        }
    }
}

#ifdef GPCC_SIM
GPCC_SIM_KERNEL(step)
#endif

// Counts the values in each thread's own bins, and prints the multiples of 'period'.
extern "C" __global__ void tally(long count, long period, const unsigned *values, gpcc_copies copies,
                                 gpcc_status status)
{
    long thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned *bins = (unsigned *)(copies.first + thread * copies.stride);
    memset((char *)bins + copies.begin, 0, copies.size);
    for (long i = thread; i < count; i += gridDim.x * blockDim.x) {
        bins[1 + values[i] % 5]++;
        if (values[i] % period != 0)
            continue;
        struct {
            long size, now, stream;
            char format[24];
            long width, value;
            double real;
            char text[8];
        } record = {sizeof record, i, 1, "%*hhd|%-5.1f|%s%%\n", 4, values[i], values[i] / 2.0, "text"};
        unsigned long start = atomicAdd((unsigned long long *)&status.log->used, sizeof record);
        if (start + sizeof record <= status.log->capacity)
            memcpy(status.log->bytes + start, &record, sizeof record);
    }
}

// Folds the bins, and leaves their total as the result.
extern "C" __global__ void fold(unsigned *bins, gpcc_copies copies, gpcc_status status)
{
    if (blockIdx.x + threadIdx.x > 0)
        return;
    long total = 0;
    for (long bin = 1; bin <= 5; bin++) {
        for (long thread = 0; thread < copies.count; thread++)
            bins[bin] += ((unsigned *)(copies.first + thread * copies.stride))[bin];
        total += bins[bin];
    }
    *(long *)status.result = total;
}

#ifdef GPCC_SIM
GPCC_SIM_KERNEL(tally)
GPCC_SIM_KERNEL(fold)
#endif
