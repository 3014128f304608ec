// Two triangles that are written make a square, of which nothing is copied in. A part of it is.
// RUN: %agree --exact --max-up 1000 %s -- 100
// RUN: %agree --exact %s -- 60
#include <stdlib.h>

#include "../schedule/Inputs/data.h"

enum { SIZE = 100 };
static double place[SIZE], gap[SIZE][SIZE];

int main(int count, char **words)
{
    const int size = atoi(words[count - 1]);
    FILL(place, 1), FILL(gap, 2);
#pragma gp offload
    for (int a = 0; a < size; a++)
        for (int b = a; b < size; b++)
            gap[a][b] = gap[b][a] = place[a] * place[b];
    SHOW(gap);
}
