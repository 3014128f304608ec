/* An untouched image. */
#include "harness.h"
#include "workloads.h"

static long n;
static unsigned char *image;

void prepare_workload(long size)
{
    n = size;
    image = host_array(n * n, sizeof *image);
}

void run_workload(int steps)
{
    (void)steps;
    mandelbrot(n, image);
}

void check_workload(void)
{
    check_bytes(image, n * n);
}
