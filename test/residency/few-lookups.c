// A few look-ups behind a loose test of their range fetch those elements alone.
// RUN: %agree --max-up=4096 --max-down=4096 %s
#include <stdio.h>
#define N 200000
int table[N];
int spots[4] = { 17, 90001, 4242, 199000 }, expected[4], mode = 1, matches;

static void step(int t)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        table[i] = (i + t) % 3;
    for (int s = 0; s < 4; s++) {
        int at = spots[s];
        if (at >= 1 && at <= 4 * N)
            switch (mode) {
            case 1:
                if (table[at - 1] != expected[s])
                    printf("step %d: spot %d differs\n", t, s);
                else
                    matches++;
                break;
            default:
                matches += table[at - 1];
            }
    }
}

int main(void)
{
    for (int t = 0; t < 5; t++)
        step(t);
    printf("%d\n", matches);
    return 0;
}
