// OpenACC's loops and kernels are marks, and its data directives cost no copy.
// RUN: %agree -fgp-marks=openacc --max-up 33000 --max-down 17000 %s
// RUN: %agree -fgp-marks=openacc --max-up 33000 --max-down 17000 -fopenacc %s
#include <stdio.h>

enum {
    N = 1000
};

#pragma acc routine seq
static long blend(const long *u, int i)
{
    return (u[i - 1] + 2 * u[i] + u[i + 1]) / 3 % 1000;
}

int main(void)
{
    static long u[N] = {[N / 2] = 999}, v[N];
    long sum = 0;
#pragma acc data copy(u) create(v)
    {
        for (int step = 0; step < 10; step++) {
#pragma acc parallel loop async(1)
            for (int i = 1; i < N - 1; i++)
                v[i] = blend(u, i);
#pragma acc wait
#pragma acc parallel
            {
#pragma acc loop gang vector
                for (int i = 1; i < N - 1; i++)
                    u[i] = v[i] + 1;
            }
        }
#pragma acc kernels
        {
            for (int i = 0; i < N; i++)
                v[i] = u[N - 1 - i];
            for (int i = 0; i < N; i++)
                sum += u[i] * v[i];
        }
#pragma acc update self(u[N / 2 : 1])
    }
    printf("%ld %ld\n", sum, u[N / 2]);
}
