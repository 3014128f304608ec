#include "transfer/saved.h"

#include "devices/device.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SHARED_BYTES = 256 << 10
};

typedef enum {
    SAVE,
    COMPARE,
    RESTORE
} Action;

typedef struct {
    const Saved *saved;
    Action action;
    atomic_bool has_difference;
} Pass;

static void act(Pass *pass, char *original, char *copy, size_t size)
{
    if (pass->action == SAVE) {
        memcpy(copy, original, size);
    } else if (memcmp(copy, original, size) != 0) {
        pass->has_difference = true;
        for (size_t k = 0; pass->action == RESTORE && k < size; k++)
            if (original[k] != copy[k])
                ((volatile char *)original)[k] = copy[k];
    }
}

/* A task whose iterations are the bytes of the copy. */
static void run_part(void **parameters, long begin, long end, long thread, void *result)
{
    (void)thread;
    (void)result;
    Pass *pass = parameters[0];
    const Ranges *set = &pass->saved->set;
    for (size_t i = 0, at = 0; i < set->count && at < (size_t)end; at += range_size(set->items[i++])) {
        const Range part = intersect((Range){at, at + range_size(set->items[i])}, (Range){begin, end});
        if (!is_empty(part))
            act(pass, (char *)set->items[i].begin + (part.begin - at), pass->saved->bytes + part.begin,
                range_size(part));
    }
}

static bool run_pass(const Saved *saved, Action action, int threads)
{
    Pass pass = {.saved = saved, .action = action};
    void *parameters[] = {&pass};
    const struct gpcc_task task = {
        .run = run_part, .count = (long)gpcc_ranges_bytes(&saved->set), .parameters = parameters};
    (void)gpcc_host_operations.run_task(&task, &(struct gpcc_call){0}, NULL,
                                        task.count < LEAST_SHARED_BYTES ? 1 : threads);
    return !pass.has_difference;
}

bool gpcc_save(Saved *saved, int threads)
{
    const size_t size = gpcc_ranges_bytes(&saved->set);
    if (size > saved->capacity) {
        free(saved->bytes);
        saved->bytes = malloc(size);
        saved->capacity = saved->bytes ? size : 0;
    }
    return size <= saved->capacity && run_pass(saved, SAVE, threads);
}

bool gpcc_is_unchanged(const Saved *saved, int threads)
{
    return run_pass(saved, COMPARE, threads);
}

void gpcc_restore(const Saved *saved, int threads)
{
    (void)run_pass(saved, RESTORE, threads);
}

void gpcc_free_saved(Saved *saved)
{
    gpcc_ranges_free(&saved->set);
    free(saved->bytes);
    *saved = (Saved){0};
}
