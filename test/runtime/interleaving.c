// Random loops, host accesses, frees and escapes, on arrays that share allocations, agree with plain C.
// RUN: %glued
// RUN: env GP_DEVICE=sim %step 1 40
// RUN: env GP_DEVICE=sim GP_MEMORY_LIMIT=400K %step 100 20
// RUN: env GP_DEVICE=sim GP_VERIFY=1 %step 200 5
// RUN: env GP_DEVICE=host %step 300 5
// RUN: env GP_DEVICE=auto:sim %step 400 5
// RUN: %if cuda && nvcc %{ %cuda_step 1 40 %}
#include "Inputs/glue.h"

enum {
    ARRAYS = 4,
    LENGTH = 16000,
    ROWS = 20,
    ROW_LENGTH = LENGTH / ROWS,
    ACTIONS = 150
};

static unsigned *arrays[ARRAYS], **tables[ARRAYS];
static unsigned shadows[ARRAYS][LENGTH], *shadow_tables[ARRAYS][ROWS];
static unsigned long state;

static long below(long limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (long)(state >> 33) % limit;
}

/* Few shapes, so that the same ones come again. */
static struct Side random_side(const struct Step *step)
{
    struct Side side = {.stride = below(4) ? 1 : 1 + below(3)};
    side.pitch = step->columns * side.stride + (long[]){0, 0, 2, 70}[below(4)];
    long extent = (step->rows - 1) * side.pitch + step->columns * side.stride;
    side.offset = below(4) * (LENGTH - extent) / 3;
    if (below(8) == 0) {
        side.offset += (step->rows - 1) * side.pitch;
        side.pitch = -side.pitch;
    }
    return side;
}

static struct Step random_step(void)
{
    struct Step step = {.rows = (long[]){1, 3, 20, 30}[below(4)], .columns = (long[]){1, 7, 150}[below(3)]};
    step.salt = below(1000);
    step.flags = below(3) ? 0 : STEP_CONDITIONAL;
    step.to = random_side(&step);
    step.from = random_side(&step);
    return step;
}

static void run_loop(void)
{
    long to = below(ARRAYS), from = below(ARRAYS);
    struct Step step = random_step();
    if (below(5) == 0) {
        step.flags |= STEP_BY_ROWS;
        step.rows = ROWS;
        run_step(step, tables[to], tables[from]);
        run_rows(&step, (unsigned *)shadow_tables[to], (unsigned *)shadow_tables[from], 0, step.rows);
        return;
    }
    if (below(5) == 0 && to != from) {
        step.flags |= STEP_GATHERS;
        step.table_size = LENGTH;
    }
    run_step(step, arrays[to], arrays[from]);
    run_rows(&step, shadows[to], shadows[from], 0, step.rows);
}

static void run_host_code(void)
{
    long to = below(ARRAYS), from = below(ARRAYS);
    struct Step step = random_step();
    const struct gpcc_array touched[] = {{"to", arrays[to]}, {"from", arrays[from]}};
    struct gpcc_access accesses[4];
    gpcc_touch(&host_site, touched, accesses, list_accesses(&step, accesses));
    run_rows(&step, arrays[to], arrays[from], 0, step.rows);
    run_rows(&step, shadows[to], shadows[from], 0, step.rows);
}

static void probe(void)
{
    long array = below(ARRAYS), first = below(LENGTH - 40);
    for (long i = first, last = first + below(40); i <= last; i++) {
        unsigned value;
        gpcc_load(&host_site, &value, &arrays[array][i], sizeof value, 0);
        EXPECT(value == shadows[array][i]);
    }
    shadows[array][first] = below(1000);
    gpcc_leave_value(&host_site, "", &arrays[array][first], &shadows[array][first], sizeof(unsigned),
                     GPCC_BYTES, 1);
}

static void swap_rows(void)
{
    long array = below(ARRAYS), a = below(ROWS), b = below(ROWS);
    unsigned *first = tables[array][a], *second = tables[array][b], *shadow = shadow_tables[array][a];
    gpcc_leave_value(&host_site, "", &tables[array][a], &second, sizeof second, GPCC_BYTES, 1);
    gpcc_leave_value(&host_site, "", &tables[array][b], &first, sizeof first, GPCC_BYTES, 1);
    shadow_tables[array][a] = shadow_tables[array][b];
    shadow_tables[array][b] = shadow;
}

static void renew(long array)
{
    gpcc_free(arrays[array]);
    gpcc_free(tables[array]);
    arrays[array] = malloc(sizeof shadows[array]);
    tables[array] = malloc(sizeof shadow_tables[array]);
    gpcc_touch_bytes(&host_site, arrays[array], sizeof shadows[array], GPCC_WRITE);
    gpcc_touch_bytes(&host_site, tables[array], sizeof shadow_tables[array], GPCC_WRITE);
    for (long i = 0; i < LENGTH; i++)
        arrays[array][i] = shadows[array][i] = below(1000);
    for (long row = 0; row < ROWS; row++) {
        tables[array][row] = arrays[array] + row * ROW_LENGTH;
        shadow_tables[array][row] = shadows[array] + row * ROW_LENGTH;
    }
}

static void escape(void)
{
    long spared = below(2 * ARRAYS);
    gpcc_escape(&host_site, (void **)&arrays[spared % ARRAYS], spared < ARRAYS);
    for (long array = 0; array < ARRAYS; array++) {
        if (array == spared)
            continue;
        EXPECT(memcmp(arrays[array], shadows[array], sizeof shadows[array]) == 0);
        for (long i = below(9); i < LENGTH; i += 9)
            arrays[array][i] = shadows[array][i] = below(1000);
    }
    gpcc_in_scope = 1;
}

static void run_program(void)
{
    int outer = gpcc_enter();
    for (long array = 0; array < ARRAYS; array++)
        renew(array);
    for (long action = 0; action < ACTIONS; action++) {
        long kind = below(40);
        if (kind < 24)
            run_loop();
        else if (kind < 31)
            run_host_code();
        else if (kind < 36)
            probe();
        else if (kind < 38)
            swap_rows();
        else if (kind < 39)
            renew(below(ARRAYS));
        else
            escape();
    }
    gpcc_leave(&outer);
    for (long array = 0; array < ARRAYS; array++)
        EXPECT(memcmp(arrays[array], shadows[array], sizeof shadows[array]) == 0);
}

int main(int argc, char **argv)
{
    for (long seed = atol(argv[1]), count = atol(argv[2]); count > 0; seed++, count--) {
        fprintf(stderr, "seed %ld\n", seed);
        state = seed;
        run_program();
    }
}
