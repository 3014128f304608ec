// A helper may hand its variable arguments to vprintf.
// RUN: %agree --host-allowed --status 3 %s | FileCheck %s
// CHECK: error: cell 17 holds -2.5 in density
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void die(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("error: ");
    vfprintf(stdout, format, arguments);
    va_end(arguments);
    exit(status);
}

int main(void)
{
    double density[40] = {[17] = -2.5};
#pragma gp offload
    for (int i = 0; i < 40; i++) {
        if (density[i] < 0)
            die(3, "cell %d holds %g in %s\n", i, density[i], "density");
        if (density[i] > 1)
            die(4, "too dense\n");
    }
}
