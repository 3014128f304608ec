/* Counters and temporaries declared outside the loop hold, after it, what the final
   iteration left in them. */
// RUN: %agree %s
#include <stdio.h>
#define ROWS 701
#define COLS 37
struct pair { int low, high; };
static int grid[ROWS][COLS], out[ROWS];
static int global_temp;

int main(void)
{
    int i, j = -1, row_sum = -1, window[3] = { -1, -1, -1 };
    struct pair ends = { -1, -1 };
    for (i = 0; i < ROWS; i++)
        for (j = 0; j < COLS; j++)
            grid[i][j] = (i * 31 + j * 17) % 97;
#pragma gp offload
    for (i = 0; i < ROWS; i++) {
        row_sum = 0;
        for (j = 0; j <= i % COLS; j++)
            row_sum += grid[i][j];
        ends.low = grid[i][0];
        ends.high = grid[i][COLS - 1];
        window[0] = row_sum;
        window[1] = ends.low;
        window[2] = ends.high;
        global_temp = window[0] + window[1] * window[2];
        out[i] = global_temp + 1;
    }
    printf("i %d j %d row_sum %d global %d\n", i, j, row_sum, global_temp);
    printf("ends %d %d window %d %d %d\n", ends.low, ends.high, window[0], window[1], window[2]);
    long long sum = 0;
    for (i = 0; i < ROWS; i++)
        sum += (i + 1LL) * out[i];
    printf("%lld\n", sum);
    return 0;
}
