/* Equal masses at rest, scattered through a unit cube. */
#include "harness.h"
#include "workloads.h"

static long n;
static Body *bodies;
static Velocity *velocities;

void prepare_workload(long size)
{
    n = size;
    bodies = (Body *)random_floats(4 * n);
    velocities = host_array(n, sizeof *velocities);
    for (long i = 0; i < n; i++) {
        bodies[i].mass = 1.0f / n;
        velocities[i] = (Velocity){0, 0, 0};
    }
}

void run_workload(int steps)
{
    n_body(n, steps, bodies, velocities);
}

void check_workload(void)
{
    check_floats((const float *)bodies, 4 * n);
    check_floats((const float *)velocities, 3 * n);
}
