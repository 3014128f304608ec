/* One launch per step, queued without waiting. */
#include <utility>

#include "cuda_side.cuh"
#include "workloads.h"

__global__ void step(int n, const double *__restrict__ now, double *__restrict__ next)
{
    int i = thread_index();
    if (i > 0 && i < n - 1)
        next[i] = now[i] + 0.2 * (now[i - 1] - 2 * now[i] + now[i + 1]);
}

void small_steps(int n, int steps, double *rod)
{
    double *now = upload(rod, n);
    double *next = duplicate(now, n);
    begin_kernels();
    for (int done = 0; done < steps; done++) {
        step<<<blocks_for(n), BLOCK>>>(n, now, next);
        std::swap(now, next);
    }
    end_kernels();
    download(rod, now, n);
}
