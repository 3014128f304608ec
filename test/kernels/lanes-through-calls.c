// Lanes follow calls, branches and sequential loops to the loops that they share out. The first lane makes
// the other stores, and hands on the variables that it changes meanwhile.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

enum {
    ROWS = 11,
    LENGTH = 130
};

static unsigned rows[ROWS][LENGTH], totals[ROWS], visits[ROWS];

static unsigned dot(const unsigned *left, const unsigned *right, int n)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += left[i] * right[i];
    return sum;
}

static void mix(const unsigned *from, unsigned *to, int n, int distance)
{
    if (distance >= n)
        return;
    for (int k = 0; k < n; k++)
        to[k] = from[k] * 3 + from[n - 1 - k] + distance;
}

static unsigned transform(int count, int n)
{
    unsigned all = 0;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}to share out 'k', 'i'; 'other' is in shared memory
    for (int row = 0; row < count; row++) {
        unsigned other[LENGTH];
        if (row % 5 == 4) {
            totals[row] = 1;
            continue;
        }
        const unsigned turn = ++visits[row];
        for (int distance = 1; distance < n; distance *= 4) {
            mix(rows[row], other, n, distance);
            other[turn] += turn;
            mix(other, rows[row], n, distance);
            if (other[distance] % 7 == 0)
                break;
        }
        totals[row] += dot(rows[row], other, n);
        all += totals[row];
    }
    return all;
}

int main(void)
{
    for (int i = 0; i < ROWS * LENGTH; i++)
        rows[i / LENGTH][i % LENGTH] = i * 11 % 29;
    printf("%u\n", transform(ROWS, 20));
    printf("%u\n", transform(2, LENGTH));
    for (int row = 0; row < ROWS; row++)
        printf("%u %u %u\n", rows[row][17], totals[row], visits[row]);
}
