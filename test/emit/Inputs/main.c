/* Calls KERNELS on the host: the test's own 'kernel', or what was printed from it. */
#include "kernel.h"

#include <stdarg.h>

KERNEL(KERNELS);

int gpcc_print(const struct gpcc_status *status, int stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream & GPCC_STDERR ? stderr : stdout, format, arguments);
    va_end(arguments);
    return 0;
}

int main(void)
{
    static long memory[8192];
    static struct gpcc_status status;
    static struct gpcc_bounds bounds;
    static struct gpcc_map map;
    KERNELS(status, memory, bounds, map);
    return 0;
}
