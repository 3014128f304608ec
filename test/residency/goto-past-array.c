// A jump past the declaration of a small buffer does not cost a function its residency.
// RUN: %agree --max-up=160000 --max-down=16 %s
#include "Inputs/field.h"

int main(void)
{
    int status = 1;
    double *field = calloc(N, sizeof *field);
    if (!field)
        goto done;
    char name[32];
    double scratch[N];
    memset(scratch, 0, sizeof scratch);
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        advance(scratch);
        snprintf(name, sizeof name, "step %d", step);
    }
    printf("%s %g %g\n", name, field[3], scratch[4]);
    status = 0;
done:
    free(field);
    return status;
}
