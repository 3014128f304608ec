// Each element may name its own function. One that the kernel does not have leaves the run to the original loop.
// RUN: %agree %s
// RUN: %agree --host-allowed %s -- foreign
#include <dlfcn.h>
#include <stdio.h>

enum { N = 500 };
static double gas(double rho) { return 0.4 * rho; }
static double water(double rho) { return 20 * (rho * rho - 1); }
static struct { double (*pressure)(double); } materials[3] = {{gas}, {water}, {gas}};
static double p[N];

int main(int argc, char **argv)
{
    if (argc > 1)
        materials[2].pressure = (double (*)(double))dlsym(dlopen("libm.so.6", RTLD_NOW), "floor");
#pragma gp offload
    for (int i = 0; i < N; i++)
        p[i] += materials[i * i % 7 % 3].pressure(1 + i % 8 * 0.25);
    for (int i = 0; i < N; i += 9)
        printf("%g\n", p[i]);
}
