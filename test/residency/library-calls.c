// Everyday library calls between loops move nothing.
// RUN: %agree --max-up=80000 --max-down=1000 %s
// RUN: %agree --max-up=80000 --max-down=1000 -D_FORTIFY_SOURCE=2 %s
#include "Inputs/field.h"

#include <errno.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

static void simulate(double *field, const char *mode)
{
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        char name[32];
        sprintf(name, "%s-%03d", mode, abs(step));
        errno = 0;
        if (!strcmp(mode, "slow") || isnan(field[0]) || !isfinite(field[1]))
            break;
        usleep(1);
        fputs(name, stdout);
        printf(" %g %d\n", fabs(field[2]) + pow(2, step), time(NULL) > 0);
        fflush(stdout);
    }
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    simulate(field, "fast");
    free(field);
}
