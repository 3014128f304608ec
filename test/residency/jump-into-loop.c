// A switch that jumps into the middle of a host loop does not skip its host access.
// RUN: %agree --max-up=80000 --max-down=2000 %s
#include "Inputs/field.h"

static double field[N], samples[8];

int main(int count, char **words)
{
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        int left = 4, k = 0;
        switch ((step + count) % 2) {
        case 0:
            do {
                samples[k] += field[k];
                k++;
            case 1:
                samples[k] += field[k];
                k++;
            } while (--left > 0);
        }
    }
    printf("%.17g %.17g %d\n", samples[0], samples[6], words[0] != NULL);
}
