// Lanes take the loops of a row in turn. A maximum keeps the first of equal zeros, and passes over NaN.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <math.h>
#include <stdio.h>

enum {
    ROWS = 13,
    COLUMNS = 77
};

static double in[ROWS][COLUMNS], out[ROWS][COLUMNS], largest[ROWS], least[ROWS];

int main(void)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            in[i][j] = -1 - (i * 31 + j * 17) % 29;
    in[2][31] = in[3][64] = -0.0;
    in[2][32] = in[3][5] = 0.0;
    in[4][0] = in[5][40] = NAN;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: each iteration gets 32 threads, to share out 'j'
    for (int i = 0; i < ROWS; i++) {
        double high = in[i][0], low = NAN;
        for (int j = 1; j < COLUMNS; j++) {
            if (in[i][j] > high)
                high = in[i][j];
            low = fmin(low, in[i][j]);
        }
        largest[i] = high;
        least[i] = low;
        for (int j = 0; j < COLUMNS; j++)
            out[i][j] = in[i][j] > low ? in[i][j] - low : 0;
        double sum = 0;
        for (int j = 0; j < COLUMNS; j++)
            sum += out[i][COLUMNS - 1 - j];
        for (int j = 0; j < COLUMNS; j++)
            out[i][j] /= sum;
    }
    for (int i = 0; i < ROWS; i++)
        printf("%g %g %a %a\n", largest[i], least[i], out[i][1], out[i][COLUMNS - 1]);
}
