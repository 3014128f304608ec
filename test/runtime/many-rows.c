// Rows that were allocated one by one go in a few large copies, and a time loop follows their pointers once.
// RUN: %glued
// RUN: env GP_DEVICE=sim GP_TRACE=%t.json %step 100000 20
// RUN: %python -c "import json; assert len(json.load(open('%t.json'))['traceEvents']) < 50"
// RUN: %if cuda && nvcc %{ %cuda_step 1000000 20 %}
#include "Inputs/glue.h"

enum {
    COLUMNS = 16
};

int main(int argc, char **argv)
{
    long rows = atol(argv[1]), steps = atol(argv[2]);
    unsigned **to = malloc(rows * sizeof *to), **from = malloc(rows * sizeof *from);
    for (long row = 0; row < rows; row++) {
        to[row] = counting_array(COLUMNS);
        from[row] = counting_array(COLUMNS);
    }
    struct Step step = dense_step(rows, COLUMNS);
    step.flags = STEP_BY_ROWS;
    int outer = gpcc_enter();
    for (step.salt = 1; step.salt <= steps; step.salt++)
        EXPECT(run_step(step, to, from));
    gpcc_leave(&outer);
    for (long i = 0; i < rows * COLUMNS; i++)
        EXPECT(to[i / COLUMNS][i % COLUMNS] == i % COLUMNS * 3 + steps && from[i / COLUMNS][0] == 0);
}
