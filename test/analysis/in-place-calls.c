// One array, or one table of rows, may come in twice if each iteration keeps to its own part.
// RUN: %agree --exact %s
#include <stdio.h>

enum {
    ROWS = 9,
    WIDTH = 40
};

static void reverse(int rows, int (*from)[WIDTH], int (*to)[WIDTH])
{
#pragma gp offload
    for (int row = 0; row < rows; row++) {
        int held[WIDTH];
        for (int c = 0; c < WIDTH; c++)
            held[c] = from[row][c];
        for (int c = 0; c < WIDTH; c++)
            to[row][c] = held[WIDTH - 1 - c] + c;
    }
}

/* In place, its inner loop is a recurrence. */
static void shift(int rows, int (*from)[WIDTH], int (*to)[WIDTH])
{
#pragma gp offload
    for (int row = 0; row < rows; row++) {
        for (int c = 1; c < WIDTH; c++)
            to[row][c] = from[row][c - 1] + row;
        to[row][0]++;
    }
}

static void subtract(int rows, int **base, int **result)
{
#pragma gp offload
    for (int row = 0; row < rows; row++)
        for (int c = 0; c < WIDTH; c++)
            result[row][c] = base[row][c] - c;
}

int main(void)
{
    static int first[ROWS][WIDTH], second[ROWS][WIDTH];
    static int *table[ROWS];
    for (int row = 0; row < ROWS; row++) {
        table[row] = first[row];
        for (int c = 0; c < WIDTH; c++)
            first[row][c] = row * c % 17;
    }
    reverse(ROWS, first, second);
    shift(ROWS, second, first);
    reverse(ROWS, first, first);
    shift(ROWS, second, second);
    subtract(ROWS, table, table);
    for (int row = 0; row < ROWS; row++)
        printf("%d %d\n", first[row][3 * row], second[row][WIDTH - 1]);
}
