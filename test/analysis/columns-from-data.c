// A column that comes from data stays in its row: own rows are parallel, and the row before is a dependence.
// RUN: %gpcc -fgp-info -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=scratch
// RUN: %agree %s
#include <stdio.h>

enum {
    ROWS = 30,
    COLUMNS = 50
};

int table[ROWS][COLUMNS], column[COLUMNS];

int main(void)
{
    for (int j = 0; j < COLUMNS; j++)
        column[j] = 7 * j % COLUMNS;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded: 'i'
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            table[i][column[j]] = i + j;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded: 'i'
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            table[i][j] += table[i][column[j]] / 2;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order on the host
    for (int i = 1; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            table[i][j] = table[i - 1][(j + column[i]) % COLUMNS] + 1;
    for (int i = 0; i < ROWS; i++)
        printf("%d %d\n", table[i][i], table[i][COLUMNS - 1]);
}
