// A loop can carry OpenMP's pragma and ours in either order, beside loops that are OpenMP's alone.
// RUN: %agree -fopenmp -Wall -Werror %s
// RUN: %agree %s
#include <stdio.h>

int main(void)
{
    long a[500], square, sum = 0, plain_sum = 0;
#pragma omp parallel for private(square)
#pragma gp offload
    for (int i = 0; i < 500; i++) {
        square = i * i;
        a[i] = square;
    }
#pragma gp offload
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 500; i++)
        sum += a[i];
#pragma omp parallel for reduction(+ : plain_sum)
    for (int i = 0; i < 500; i++)
        plain_sum += a[i] % 7;
    printf("%ld %ld\n", sum, plain_sum);
}
