// A launch passes parameters of mixed sizes, and every thread of its grid runs once.
// RUN: %gcc -O2 %s %runtime -o %t
// RUN: %sim_kernels -o %t.so && %t sim %t.so
// RUN: %if cuda && nvcc %{ nvcc -ptx %S/Inputs/kernels.cu -o %t.ptx && %t cuda %t.ptx %}
#include "Inputs/harness.h"

#include <math.h>

static void check_grid_stride(DeviceModule *module)
{
    long n = 2000003;
    size_t size = n * sizeof(double);
    double *values = malloc(size), *in = device_zeros(size), *out = device_zeros(size);
    for (long i = 0; i < n; i++)
        values[i] = i;
    upload(in, values, size);
    char offset = 3;
    struct {
        char unused;
        double factor;
    } by = {0, 2};
    launch(module, "scale", line_of(12, 256), (void *[]){&offset, &by, &n, &in, &out});
    download(values, out, size);
    for (long i = 0; i < n; i++)
        EXPECT(values[i] == sqrt(i) * 2 + 3);
    free(values);
}

static void check_three_dimensions(DeviceModule *module)
{
    static int visits[4 * 3 * 6 * 5 * 7 * 3];
    int *cells = device_zeros(sizeof visits);
    launch(module, "visit", (LaunchShape){.grid = {4, 3, 6}, .block = {5, 7, 3}}, (void *[]){&cells});
    download(visits, cells, sizeof visits);
    for (size_t i = 0; i < sizeof visits / sizeof *visits; i++)
        EXPECT(visits[i] == 1);
}

int main(int argc, char **argv)
{
    open_device(argv[1]);
    DeviceModule *module = load_kernels(argv[2]);
    check_grid_stride(module);
    check_three_dimensions(module);
}
