// A longjmp out of a frame with an array on the device, and a retry with a grown buffer.
// RUN: %agree --max-up=480000 --max-down=480000 %s
#include "Inputs/field.h"

#include <setjmp.h>

static jmp_buf retry;
static double *field;
static int attempts;

static void attempt(void)
{
    double trial[N];
    memcpy(trial, field, sizeof trial);
    for (int step = 0; step < STEPS; step++) {
        advance(trial);
        advance(field);
        if (attempts < 2 && step == 5)
            longjmp(retry, 1);
    }
    report(trial);
}

int main(void)
{
    field = calloc(N, sizeof *field);
    if (setjmp(retry))
        field = realloc(field, (++attempts + 1) * N * sizeof *field);
    attempt();
    report(field);
    free(field);
}
