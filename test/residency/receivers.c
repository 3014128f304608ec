// Sources and receivers at listed positions move single cells.
// RUN: %agree --max-up=81000 --max-down=1000 %s
#include "Inputs/field.h"

typedef struct {
    int at;
    double trace[STEPS];
} Receiver;

int main(void)
{
    double *field = calloc(N, sizeof *field);
    Receiver receivers[3] = {{.at = 10}, {.at = 5000}, {.at = 9000}};
    const int sources[2] = {77, 7700};
    for (int step = 0; step < STEPS; step++) {
        for (int k = 0; k < 2; k++)
            field[sources[k]] += step;
        advance(field);
        for (int k = 0; k < 3; k++)
            receivers[k].trace[step] = field[receivers[k].at];
    }
    printf("%g %g\n", receivers[0].trace[3], receivers[2].trace[STEPS - 1]);
    free(field);
}
