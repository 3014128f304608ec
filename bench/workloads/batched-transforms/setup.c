/* Random signals, and the roots of unity. */
#include <math.h>

#include "harness.h"
#include "workloads.h"

static long signals;
static Sample *samples, *roots;

void prepare_workload(long size)
{
    signals = size;
    samples = (Sample *)random_doubles(2 * signals * SIGNAL_LENGTH);
    roots = host_array(SIGNAL_LENGTH / 2, sizeof *roots);
    for (int k = 0; k < SIGNAL_LENGTH / 2; k++) {
        const double angle = -2 * acos(-1) * k / SIGNAL_LENGTH;
        roots[k] = (Sample){cos(angle), sin(angle)};
    }
}

void run_workload(int steps)
{
    batched_transforms(signals, steps, roots, samples);
}

void check_workload(void)
{
    check_doubles((const double *)samples, 2 * signals * SIGNAL_LENGTH);
}
