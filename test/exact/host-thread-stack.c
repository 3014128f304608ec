// An iteration's large array fits on every thread's stack, also where the stack has no limit.
// RUN: %gcc -w -O2 %s -o %t.gcc && %gpcc -O2 %s -o %t
// RUN: ulimit -S -s hard && env OMP_NUM_THREADS=3 GP_DEVICE=host %t | diff <(%t.gcc) -
#include <stdio.h>
int main(int argc, char **argv)
{
    enum { N = 40, MOST = 400000 };
    static double out[N];
    int m = MOST - argc;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        double work[MOST];
        for (int k = 0; k < m; k++)
            work[k] = i + k % 5;
        double sum = 0;
        for (int k = 0; k < m; k++)
            sum += work[(7 * k + i) % m];
        out[i] = sum;
    }
    printf("%.0f %.0f\n", out[0], out[N - 1]);
    return 0;
}
