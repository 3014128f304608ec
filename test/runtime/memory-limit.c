// Data beyond GP_MEMORY_LIMIT is streamed in slices. What cannot be is an error.
// RUN: %glued
// RUN: env GP_DEVICE=sim GP_MEMORY_LIMIT=1M GP_PROFILE=%t.json %step
// RUN: %python -c "import json; assert json.load(open('%t.json'))['peak_device_bytes'] <= 2**20"
// RUN: not env GP_DEVICE=sim GP_MEMORY_LIMIT=1M %step gather 2>&1 | FileCheck %s
// CHECK: step.c:7: error: this loop's data does not fit in the device's memory
// CHECK: note: raise GP_MEMORY_LIMIT, or set GP_DEVICE=auto
#include "Inputs/glue.h"

int main(int argc, char **argv)
{
    const long rows = 1001, columns = 1000;
    unsigned *from = counting_array(rows * columns), *to = counting_array(rows * columns);
    unsigned *expected = counting_array(rows * columns);
    struct Step step = dense_step(rows, columns);
    step.table_size = rows * columns;
    for (long flags = 0; flags <= STEP_CONDITIONAL; flags++) {
        step.flags = argc > 1 ? STEP_GATHERS : flags;
        step.salt++;
        EXPECT(run_step(step, to, from));
        run_rows(&step, expected, from, 0, rows);
        EXPECT(memcmp(to, expected, 4 * rows * columns) == 0);
    }
}
