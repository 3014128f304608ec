// A picture in a 2-D array is printed as one string, through a cast.
// RUN: %agree %s
#include <stdio.h>

enum { ROWS = 6, COLUMNS = 32 };
static char screen[ROWS + 1][COLUMNS];

int main(void)
{
    for (int frame = 0; frame < 3; frame++) {
#pragma gp offload
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++)
                screen[y][x] = x == COLUMNS - 1 ? '\n' : (x + y + frame) % 5 ? '.' : '#';
        printf("frame %d\n%s", frame, (char *)screen);
    }
    return 0;
}
