// A call through a pointer brings back only the arrays that it could reach.
// RUN: %agree --max-up=160000 --max-down=80008 %s
#include "Inputs/field.h"

static void show_progress(int step)
{
    printf("step %d\n", step);
}

void (*on_step)(int) = show_progress;
void (*on_output)(const double *) = report;

int main(void)
{
    double *field = calloc(N, sizeof *field);
    double *shown = calloc(N, sizeof *shown);
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        on_step(step);
    }
    advance(shown);
    on_output(shown);
    printf("%g\n", field[1]);
    free(field);
    free(shown);
}
