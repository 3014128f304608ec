/* Calls KERNELS on the host: the test's own 'kernel', or what was printed from it. */
#include "kernel.h"

KERNEL(KERNELS);

int main(void)
{
    static long memory[8192];
    static struct gpcc_status status;
    static struct gpcc_bounds bounds;
    static struct gpcc_map map;
    KERNELS(status, memory, bounds, map);
    return 0;
}
