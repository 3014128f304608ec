/* Empty and inverted ranges run no iteration: nothing is touched, the counter holds its
   start value, and accumulators and temporaries are unchanged. */
// RUN: %agree --host-allowed %s
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

static void upward(int *a, int from, int to)
{
    int i = -77, last = 41, most = -5;
    double sum = -0.0;
#pragma gp offload
    for (i = from; i < to; i += 3) {
        last = a[i] + 1;
        a[i] = last;
        sum += last;
        if (last > most)
            most = last;
    }
    printf("i %d last %d most %d sum %d negative %d\n", i, last, most, (int)sum, signbit(sum) != 0);
}

static void unsigned_range(int *a, size_t from, size_t to)
{
    size_t i;
#pragma gp offload
    for (i = from; i < to; i++)
        a[i] = 0;
    printf("i %zu\n", i);
}

int main(void)
{
    int a[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };
    upward(NULL, 0, 0);
    upward(NULL, 0, -10);
    upward(a, 5, 4);
    upward(a, INT_MAX, INT_MIN);
    upward(a, 7, 8);
    unsigned_range(a, 6, 2);
    unsigned_range(NULL, 1, 0);
    int sum = 0;
    for (int i = 0; i < 8; i++)
        sum += (i + 1) * a[i];
    printf("%d\n", sum);
    return 0;
}
