// A block from alloca is a local of its function, also in an inner loop's calls. lgamma_r gives the sign.
// RUN: %agree %s
#include <alloca.h>
#include <math.h>
#include <stdio.h>

static double weight(int n, int order)
{
    double *terms = alloca(order * sizeof *terms);
    for (int k = 0; k < order; k++) {
        int sign;
        terms[k] = lgamma_r(0.5 - k - n % 5, &sign);
        terms[k] *= sign;
    }
    return terms[n % order];
}

int main(int argc, char **argv)
{
    double sum = 0;
#pragma gp offload
    for (int i = 0; i < 200; i++)
        for (int j = 0; j < i % 3; j++)
            sum += weight(i + j, 3 + argc);
    printf("%.9e\n", sum);
}
