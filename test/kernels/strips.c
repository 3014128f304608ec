// A thread takes neighbouring rows of a stencil. The first of equal maxima still wins.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %agree --exact %s
#include <stdio.h>

static float now[300000], next[300000];

static void smooth(int rows, int columns)
{
    float largest = -1;
    int where = -1;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: where its sizes allow, each thread takes {{[0-9]+}} neighbouring rows
    for (int y = 1; y < rows - 1; y++)
        for (int x = 1; x < columns - 1; x++) {
            int cell = y * columns + x;
            if (now[cell] == 3)
                continue;
            float sum = now[cell - columns] + now[cell + columns] + now[cell - 1] + now[cell + 1];
            next[cell] += sum;
            if (sum > largest) {
                largest = sum;
                where = cell;
            }
        }
    double digest = 0;
    for (int i = 0; i < 300000; i++)
        digest += next[i] * (1 + i % 17);
    printf("%g %d %a\n", largest, where, digest);
}

int main(void)
{
    for (long i = 0; i < 300000; i++)
        now[i] = i * i % 1009 % 7;
    smooth(541, 547);
    smooth(13, 23003);
    smooth(9, 11);
}
