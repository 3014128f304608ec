// Computed indices may reach all of their object, wherever it is, and a miss names the array.
// RUN: %glued
// RUN: env GP_DEVICE=sim %step
// RUN: not env GP_DEVICE=sim %step stray 2>&1 | FileCheck %s
// RUN: %if cuda && nvcc %{ %cuda_step %}
// CHECK: step.c:7: error: this loop reaches outside the memory that was found for 'from'
// CHECK: note: if it is right, give the range in a clause, as in 'in(from[start:count])'
#include "Inputs/glue.h"

#include <sys/mman.h>

enum {
    LENGTH = 1024
};

/* Returns whether it ran in parallel. */
static int gather(unsigned *to, unsigned *from, long table_size)
{
    unsigned *expected = malloc(4 * LENGTH);
    struct Step step = dense_step(1, LENGTH);
    step.flags = STEP_GATHERS;
    step.table_size = table_size;
    for (long i = 0; i < table_size; i++)
        from[i] = 7 * i;
    run_rows(&step, expected, from, 0, 1);
    int has_run = run_step(step, to, from);
    EXPECT(memcmp(to, expected, 4 * LENGTH) == 0);
    return has_run;
}

int main(int argc, char **argv)
{
    static unsigned global[LENGTH];
    unsigned local[LENGTH], other_local[LENGTH], *heap = counting_array(LENGTH);
    if (argc > 1) {
        struct Step step = dense_step(1, LENGTH);
        step.flags = STEP_GATHERS;
        step.table_size = LENGTH + 1;
        int outer = gpcc_enter();
        run_step(step, global, heap);
        gpcc_leave(&outer);
    }
    char *pages = mmap(NULL, 3 * 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(mprotect(pages + 4096, 4096, PROT_READ | PROT_WRITE) == 0);
    EXPECT(gather(heap, global, LENGTH) && gather(global, heap, LENGTH));
    EXPECT(gather(heap, (unsigned *)(pages + 4096), LENGTH));
    EXPECT(gather(local, other_local, LENGTH) && gather(other_local, local, LENGTH));

    /* Two arrays in one allocation are apart, unless an index leads from one into the other. */
    unsigned *workspace = counting_array(3 * LENGTH);
    EXPECT(gather(workspace + LENGTH, workspace, LENGTH));
    struct Step step = dense_step(1, LENGTH);
    step.flags = STEP_GATHERS | STEP_CONDITIONAL;
    step.table_size = 3 * LENGTH;
    unsigned *expected = memcpy(malloc(12 * LENGTH), workspace, 12 * LENGTH);
    run_rows(&step, expected + LENGTH, expected, 0, 1);
    EXPECT(!run_step(step, workspace + LENGTH, workspace));
    EXPECT(memcmp(workspace, expected, 12 * LENGTH) == 0);
}
