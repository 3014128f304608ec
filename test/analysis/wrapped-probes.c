// Three remainders under tests against unknown bounds are too hard for isl, so it gets a coarser question.
// RUN: %gpcc -fgp-info --emit-cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not='much work'
// RUN: %agree %s
// CHECK: remark: 'total.a' is a reduction
#include <stdio.h>
#define SIDE 32
struct pair { double a, b; };
static struct pair field[SIDE][SIDE][SIDE];
static int low[3], high[3];

static void probe(struct pair box[SIDE][SIDE][SIDE])
{
    struct pair total = { 0, 0 };
#pragma gp offload
    for (int p = 1; p <= 900; p++) {
        int east = p % SIDE + 1;
        if (east >= low[0] && east <= high[0]) {
            int north = 7 * p % SIDE + 1;
            if (north >= low[1] && north <= high[1]) {
                int up = 11 * p % SIDE + 1;
                if (up >= low[2] && up <= high[2]) {
                    total.a += box[up - low[2]][north - low[1]][east - low[0]].a;
                    total.b += box[up - low[2]][north - low[1]][east - low[0]].b;
                }
            }
        }
    }
    printf("%.9e %.9e\n", total.a, total.b);
}

int main(void)
{
    for (int d = 0; d < 3; d++)
        low[d] = 1, high[d] = SIDE;
    for (int step = 1; step <= 3; step++) {
#pragma gp offload
        for (int z = 0; z < SIDE; z++)
            for (int y = 0; y < SIDE; y++)
                for (int x = 0; x < SIDE; x++) {
                    field[z][y][x].a += z + 0.5 * x;
                    field[z][y][x].b -= y * step;
                }
        probe(field);
    }
    return 0;
}
