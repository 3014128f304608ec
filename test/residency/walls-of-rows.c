// A helper that sets the top and then the side of a matrix of row pointers moves only those edges.
// The matrix takes 800,000 bytes.
// RUN: %agree --max-up=1100000 --max-down=1100000 %s
#include <stdio.h>
#include <stdlib.h>

static void set_walls(double **cells, int rows, int columns)
{
    for (int j = 0; j < columns; j++)
        cells[0][j] = -cells[1][j];
    for (int i = 0; i < rows; i++)
        cells[i][0] = 2 - cells[i][1];
}

int main(void)
{
    const int rows = 100, columns = 1000;
    double **cells = malloc(rows * sizeof *cells);
    for (int i = 0; i < rows; i++)
        cells[i] = calloc(columns, sizeof **cells);
    for (int step = 0; step < 20; step++) {
        set_walls(cells, rows, columns);
#pragma gp offload
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < columns; j++)
                cells[i][j] = cells[i][j] / 2 + i + j;
    }
    printf("%.17g %.17g\n", cells[0][7], cells[7][0]);
}
