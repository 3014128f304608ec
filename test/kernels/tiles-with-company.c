// A batch index, a function in the product and a sum beside it do not cost the tiles.
// RUN: %gpcc -fgp-info -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include "../schedule/Inputs/data.h"

enum { BATCH = 9, SIZE = 125, DEPTH = 18 };
static double left[BATCH][SIZE][DEPTH], right[BATCH][DEPTH][SIZE], out[BATCH][SIZE][SIZE];

static double product(double x, double y)
{
    return x * y;
}

static double right_at(int batch, int row, int column)
{
    return right[batch][row][column];
}

int main(void)
{
    FILL(left, 1), FILL(right, 2);
    long large = 0;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}tiles of 'left', 'right' pass through shared memory
    for (int i = 0; i < SIZE; i++)
        for (int b = 0; b < BATCH; b++)
            for (int j = 0; j < SIZE; j++) {
                double sum = 0;
                for (int k = 0; k < DEPTH; k++)
                    sum += product(left[b][i][k], right_at(b, k, j));
                out[b][i][j] = sum;
                large += sum > 2.7;
            }
    SHOW(out);
    printf("%ld\n", large);
}
