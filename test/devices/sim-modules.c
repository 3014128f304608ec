// Modules that are loaded one after the other stay apart.
// RUN: %sim_kernels -o %t.plain.so && %sim_kernels -DFUNCTION=fabs -o %t.changed.so
// RUN: %gcc -O2 %s %runtime -o %t && %t %t.plain.so %t.changed.so
#include "Inputs/harness.h"

static double scale(DeviceModule *module, double value)
{
    char offset = 0;
    struct {
        char unused;
        double factor;
    } by = {0, 1};
    long n = 1;
    double *in = device_zeros(sizeof value), *out = device_zeros(sizeof value);
    upload(in, &value, sizeof value);
    launch(module, "scale", line_of(1, 32), (void *[]){&offset, &by, &n, &in, &out});
    download(&value, out, sizeof value);
    return value;
}

int main(int argc, char **argv)
{
    open_device("sim");
    DeviceModule *plain = load_kernels(argv[1]), *changed = load_kernels(argv[2]);
    EXPECT(scale(plain, 9) == 3);
    EXPECT(scale(changed, 9) == 9);
}
