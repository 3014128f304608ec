// The kernel of step.h.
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
