/* All pairs, with the other bodies passing through shared memory a tile at a time. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void accelerate(int n, const float4 *__restrict__ bodies, Velocity *__restrict__ velocities)
{
    __shared__ float4 tile[BLOCK];
    const float4 massless = {0, 0, 0, 0};
    int i = thread_index();
    float4 self = i < n ? bodies[i] : massless;
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < n; first += BLOCK) {
        int j = first + threadIdx.x;
        tile[threadIdx.x] = j < n ? bodies[j] : massless;
        __syncthreads();
#pragma unroll 16
        for (int k = 0; k < BLOCK; k++) {
            float4 other = tile[k];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + BODY_SOFTENING);
            float strength = other.w * inverse * inverse * inverse;
            ax += strength * dx;
            ay += strength * dy;
            az += strength * dz;
        }
        __syncthreads();
    }
    if (i < n) {
        velocities[i].x += BODY_TIME_STEP * ax;
        velocities[i].y += BODY_TIME_STEP * ay;
        velocities[i].z += BODY_TIME_STEP * az;
    }
}

__global__ void move(int n, Body *__restrict__ bodies, const Velocity *__restrict__ velocities)
{
    int i = thread_index();
    if (i < n) {
        bodies[i].x += BODY_TIME_STEP * velocities[i].x;
        bodies[i].y += BODY_TIME_STEP * velocities[i].y;
        bodies[i].z += BODY_TIME_STEP * velocities[i].z;
    }
}

void n_body(int n, int steps, Body *host_bodies, Velocity *host_velocities)
{
    Body *bodies = upload(host_bodies, n);
    Velocity *velocities = upload(host_velocities, n);
    begin_kernels();
    for (int done = 0; done < steps; done++) {
        accelerate<<<blocks_for(n), BLOCK>>>(n, (const float4 *)bodies, velocities);
        move<<<blocks_for(n), BLOCK>>>(n, bodies, velocities);
    }
    end_kernels();
    download(host_bodies, bodies, n);
    download(host_velocities, velocities, n);
}
