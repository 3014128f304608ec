/* Calls the runtime as generated code would, for the loop of step.h. Its kernel is in the file STEP_IMAGE. */
#include "step.h"

#include <gpcc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

const char *const tracks_allocations = &gpcc_track_allocations;

static char image_bytes[1 << 20];
static struct gpcc_image image = {.bytes = image_bytes};
static struct gpcc_module module = {GPCC_FORMAT, &image, 1, NULL};
static struct gpcc_site loop_site = {GPCC_FORMAT, &module, "step.c", "step", 7, NULL};
static struct gpcc_site host_site = {GPCC_FORMAT, NULL, "step.c", "main", 20, NULL};

static inline void fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    _Exit(99);
}

__attribute__((constructor)) static void read_image(void)
{
    const char *path = getenv("STEP_IMAGE");
    EXPECT(path);
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    image.size = (long)fread(image_bytes, 1, sizeof image_bytes - 1, file);
    image.kind = strstr(path, ".ptx") ? GPCC_IMAGE_PTX : GPCC_IMAGE_SIM;
    fclose(file);
}

static inline void run_rows(const struct Step *step, unsigned *to, const unsigned *from, long begin, long end)
{
    for (long row = begin; row < end; row++) {
        for (long column = 0; column < step->columns; column++) {
            unsigned *target = to + STEP_INDEX(step->to, row, column);
            const unsigned *source = from + STEP_SOURCE(*step, row, column);
            if (step->flags & STEP_BY_ROWS) {
                target = ((unsigned **)to)[row] + column;
                source = ((unsigned **)from)[row] + column;
            }
            if (STEP_WRITES(*step, *source))
                *target = 3 * *source + step->salt;
        }
    }
}

static inline void run_task(void **parameters, long begin, long end, long thread, void *result)
{
    run_rows(parameters[0], *(unsigned **)parameters[1], *(unsigned **)parameters[2], begin, end);
}

static inline struct gpcc_access box_of(const struct Step *step, struct Side side, long array, long flags)
{
    return (struct gpcc_access){
        .array = array,
        .flags = flags,
        .offset = 4 * side.offset,
        .size = 4,
        .rank = 2,
        .dimensions = {{step->rows, 4 * side.pitch}, {step->columns, 4 * side.stride}},
        .target = -1};
}

static inline long list_accesses(const struct Step *step, struct gpcc_access *accesses)
{
    long write = step->flags & STEP_CONDITIONAL ? GPCC_WRITE | GPCC_AT_MOST : GPCC_WRITE;
    accesses[0] = box_of(step, step->to, 0, write);
    accesses[1] = box_of(step, step->from, 1, GPCC_READ);
    if (step->flags & STEP_GATHERS)
        accesses[1] = (struct gpcc_access){1, GPCC_READ | GPCC_UNBOUNDED, 0, 4, 1, {{0, 4}}, -1, -1};
    if (!(step->flags & STEP_BY_ROWS))
        return 2;
    for (long k = 0; k < 2; k++) {
        accesses[k] = (struct gpcc_access){k, GPCC_READ, 0, 8, 1, {{step->rows, 8}}, 0, 2 + k};
        accesses[2 + k] =
            (struct gpcc_access){2 + k, k ? GPCC_READ : write, 0, 4, 1, {{step->columns, 4}}, -1, -1};
    }
    return 4;
}

/* Returns whether the runtime ran it. */
static inline int run_step(struct Step step, void *to, void *from)
{
    struct gpcc_array arrays[] = {{"to", to, 0, GPCC_UNSIGNED, 4},
                                  {"from", from, 0, GPCC_UNSIGNED, 4},
                                  {"to[]", NULL, GPCC_REACHED | GPCC_DISTINCT, GPCC_UNSIGNED, 4},
                                  {"from[]", NULL, GPCC_REACHED, GPCC_UNSIGNED, 4}};
    struct gpcc_access accesses[4];
    struct gpcc_binding bindings[4] = {0};
    struct gpcc_launch launch = {bindings};
    void *parameters[] = {&step,
                          &bindings[0].device,
                          &bindings[1].device,
                          &launch.window_begin,
                          &launch.window_end,
                          &bindings[1].bounds,
                          &launch.map,
                          &launch.status};
    const struct gpcc_kernel kernel = {
        "step", step.flags & STEP_GATHERS ? GPCC_MAY_FAULT : 0, {step.columns, step.rows, 1}, 1, parameters};
    const struct gpcc_task task = {run_task, 0, step.rows, parameters};
    const struct gpcc_call call = {
        .site = &loop_site,
        .launch = &launch,
        .iterations = step.rows,
        .work = 10 * (double)(step.rows * step.columns),
        .data = {arrays, step.flags & STEP_BY_ROWS ? 4 : 2, accesses, list_accesses(&step, accesses)},
        .device = {&kernel, 1},
        .host = {&task, 1}};
    if (gpcc_offload(&call))
        return 1;
    run_rows(&step, to, from, 0, step.rows);
    if (gpcc_verifying)
        gpcc_verify(&loop_site);
    return 0;
}

static inline struct Step dense_step(long rows, long columns)
{
    return (struct Step){rows, columns, .salt = 1, .to = {0, columns, 1}, .from = {0, columns, 1}};
}

static inline unsigned *counting_array(long length)
{
    unsigned *array = malloc(length * sizeof *array);
    EXPECT(array);
    for (long i = 0; i < length; i++)
        array[i] = i;
    return array;
}
