// OpenACC's and OpenMP's directives can stay in a file, which needs no data directive of its own.
// RUN: %agree %s -lm
#include <math.h>
#include <stdio.h>

int main(void)
{
    enum {
        n = 20
    };
    double u[n] = {1}, v[n], change = 1;
#pragma acc data copy(u[ : n]) create(v[ : n])
    while (change > 1e-2) {
        change = 0;
#pragma acc parallel loop reduction(max : change)
#pragma gp offload
        for (int i = 1; i < n - 1; i++) {
            v[i] = (u[i - 1] + u[i + 1]) / 2;
            change = fmax(change, fabs(v[i] - u[i]));
        }
#pragma gp offload
#pragma omp target teams distribute parallel for
        for (int i = 1; i < n - 1; i++)
            u[i] = v[i];
#pragma acc update self(u[n / 2 : 1])
        printf("%g\n", u[n / 2]);
    }
}
