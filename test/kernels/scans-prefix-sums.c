// A loop that uses the running value of a reduction is a scan.
// RUN: %gpcc -O2 -fgp-sim -fgp-info %s -o %t -lm 2>&1 | FileCheck %s
// RUN: %agree %s
// RUN: env GP_DEVICE=sim GP_VERIFY=1 %t
#include <math.h>
#include <stdio.h>

enum { MOST = 9001 };
static int counts[MOST], starts[MOST + 1], peaks[MOST];
static double weights[MOST], sums[MOST];

static void inclusive(int n)
{
    double sum = 0.5;
#pragma gp offload
    // CHECK: :[[@LINE+2]]:5: remark: loop offloaded as a scan over 'i'
    // CHECK: remark: 'sum' is a scan (+)
    for (int i = 0; i < n; i++) {
        double weight = sqrt(weights[i]);
        sum += weight;
        sums[i] = sum;
    }
    printf("%.12e %.12e %d\n", sums[n / 2], sum, sum == sums[n - 1]);
}

static int exclusive_in_place(int n, int *values)
{
    int total, i;
#pragma gp offload
    // CHECK: remark: 'total' is a scan (+){{$}}
    for (i = n - 1, total = 3; i >= 0; i--) {
        int own = values[i];
        values[i] = total;
        total += own % 5;
    }
    return total;
}

static void through_the_array(int n)
{
    starts[0] = 7;
#pragma gp offload
    // CHECK: remark: 'starts' is a scan (+)
    for (int i = 0; i < n; i++)
        starts[i + 1] = starts[i] + counts[i];
#pragma gp offload
    // CHECK: remark: 'weights' is a scan (+)
    for (int i = 1; i < n; i++)
        weights[i] += weights[i - 1];
    printf("%.12e\n", weights[n - 1]);
}

static void two_at_once(int n, const int *from, int *to)
{
    int highest = 2, gap = 0;
    unsigned char parity = 0;
#pragma gp offload
    // CHECK-DAG: remark: 'highest' is a scan (max)
    // CHECK-DAG: remark: 'parity' is a scan (^)
    // CHECK-DAG: remark: 'gap' is a reduction (max)
    for (int i = 0; i < n; i++) {
        int value = *from++ + i / 100;
        highest = value > highest ? value : highest;
        if (highest - value > gap)
            gap = highest - value;
        *to++ = highest + (parity ^= value);
    }
    printf("%d %d %d\n", highest, gap, parity);
}

int main(void)
{
    static const int sizes[] = {1, 2, 255, 257, MOST};
    for (int k = 0; k < 5; k++) {
        int n = sizes[k];
        for (int i = 0; i < n; i++)
            weights[i] = counts[i] = i * i % 23;
        inclusive(n);
        through_the_array(n);
        two_at_once(n, counts, peaks);
        unsigned digest = exclusive_in_place(n, counts);
        for (int i = 0; i < n; i++)
            digest = digest * 31 + counts[i] + 3 * starts[i + 1] + 7 * peaks[i];
        printf("%u\n", digest);
    }
}
