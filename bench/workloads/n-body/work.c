/* All pairs of bodies, in single precision. Built with -ffast-math on every side. */
#include <math.h>

#include "workloads.h"

void n_body(int n, int steps, Body *bodies, Velocity *velocities)
{
    for (int done = 0; done < steps; done++) {
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < n; i++) {
            float ax = 0, ay = 0, az = 0;
            for (int j = 0; j < n; j++) {
                float dx = bodies[j].x - bodies[i].x;
                float dy = bodies[j].y - bodies[i].y;
                float dz = bodies[j].z - bodies[i].z;
                float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + BODY_SOFTENING);
                float strength = bodies[j].mass * inverse * inverse * inverse;
                ax += strength * dx;
                ay += strength * dy;
                az += strength * dz;
            }
            velocities[i].x += BODY_TIME_STEP * ax;
            velocities[i].y += BODY_TIME_STEP * ay;
            velocities[i].z += BODY_TIME_STEP * az;
        }
#pragma omp parallel for
#pragma gp offload
        for (int i = 0; i < n; i++) {
            bodies[i].x += BODY_TIME_STEP * velocities[i].x;
            bodies[i].y += BODY_TIME_STEP * velocities[i].y;
            bodies[i].z += BODY_TIME_STEP * velocities[i].z;
        }
    }
}
