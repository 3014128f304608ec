/* Each access is held against the last writer and two readers of its bytes. It races with one of them if
   their kinds conflict and nothing orders them.

   Kernels report a store before they make it. It is judged once it has been made, because a store that
   changes nothing conflicts with less: many threads may set one flag. */
#include "races.h"

#include "shadow.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BIT(kind) (1U << GPCC_SIM_##kind)

static const struct {
    const char *verb;
    unsigned conflicts; /* the kinds of earlier access that it may race with */
} kinds[] = {
    [GPCC_SIM_LOAD] = {"reads", BIT(STORE) | BIT(ATOMIC)},
    [GPCC_SIM_STORE] = {"writes",
                        BIT(LOAD) | BIT(STORE) | BIT(SILENT_STORE) | BIT(ATOMIC) | BIT(IMPROVEMENT)},
    [GPCC_SIM_SILENT_STORE] = {"writes", BIT(ATOMIC) | BIT(IMPROVEMENT)},
    [GPCC_SIM_ATOMIC] = {"atomically updates", BIT(LOAD) | BIT(STORE) | BIT(SILENT_STORE)},
    [GPCC_SIM_IMPROVEMENT] = {"atomically updates", BIT(STORE) | BIT(SILENT_STORE)},
};

static const SimLaunch *launch;

/* The store that was reported last, if its size is not 0. */
static struct {
    const char *address;
    size_t size;
    enum gpcc_sim_access kind;
    char *before;
    size_t capacity;
} pending;

void gpcc_races_watch(const SimLaunch *new_launch)
{
    launch = new_launch;
    pending.size = 0;
}

static bool is_within(const void *address, const void *begin, size_t size)
{
    return (uintptr_t)address - (uintptr_t)begin < size;
}

static void describe_race(Access earlier, Access later, bool is_shared)
{
    char other[32] = "a thread of another block";
    if (earlier.time >= gpcc_sim_clock.block_start)
        snprintf(other, sizeof other, "thread %u", (unsigned)earlier.thread);
    const struct gpcc_sim_index *block = &launch->state->block;
    snprintf(launch->race, SIM_RACE_BYTES,
             "thread %u of block (%u, %u, %u) %s %s memory that %s %s (in simulated kernel %s)",
             (unsigned)later.thread, block->x, block->y, block->z, kinds[later.kind].verb,
             is_shared ? "shared" : "global", other, kinds[earlier.kind].verb, launch->name);
}

/* Returns whether the earlier access is ordered before this one by barriers, and so may be forgotten. */
static inline bool compare(Access earlier, Access later, bool is_shared)
{
    if (gpcc_is_ordered(earlier, is_shared))
        return true;
    if ((kinds[later.kind].conflicts >> earlier.kind & 1) && !*launch->race &&
        !gpcc_is_ordered_by_fences(earlier))
        describe_race(earlier, later, is_shared);
    return false;
}

static inline void add_reader(Cell *cell, Access reader, bool is_shared)
{
    cell->readers[!gpcc_is_ordered(cell->readers[0], is_shared)] = reader;
}

static void add_store(Cell *cell, Access store, bool is_shared)
{
    bool follows_writer = compare(cell->writer, store, is_shared);
    if (store.kind != GPCC_SIM_SILENT_STORE) {
        compare(cell->readers[0], store, is_shared);
        compare(cell->readers[1], store, is_shared);
        /* Of two atomic updates, fewer later accesses follow the first. */
        if (follows_writer || store.kind == GPCC_SIM_STORE)
            cell->writer = store;
    } else if (follows_writer) {
        add_reader(cell, store, is_shared);
    } else {
        /* It stored what another thread did. They change places, so that it may read its own value back. */
        cell->writer.kind = GPCC_SIM_SILENT_STORE;
        add_reader(cell, cell->writer, is_shared);
        cell->writer = store;
        cell->writer.kind = GPCC_SIM_STORE;
    }
}

static void need(bool has_memory)
{
    if (!has_memory)
        launch->state->trap("out of host memory for the race check");
}

static void record(const char *address, size_t size, enum gpcc_sim_access kind)
{
    const Access access = {.time = gpcc_sim_clock.now, .thread = gpcc_sim_clock.thread, .kind = kind};
    bool is_shared = is_within(address, launch->shared, launch->shared_size);
    while (size > 0) {
        const Cells cells = gpcc_shadow_cells((uintptr_t)address, size);
        need(cells.first);
        for (size_t i = 0; i < cells.count; i++) {
            if (kind != GPCC_SIM_LOAD) {
                add_store(&cells.first[i], access, is_shared);
            } else {
                compare(cells.first[i].writer, access, is_shared);
                add_reader(&cells.first[i], access, is_shared);
            }
        }
        address += cells.count * cells.width;
        size -= cells.count * cells.width;
    }
}

void gpcc_races_finish_store(void)
{
    size_t first = 0, end = pending.size;
    if (end == 0)
        return;
    pending.size = 0;
    if (memcmp(pending.address, pending.before, end) == 0) {
        if (pending.kind == GPCC_SIM_STORE)
            record(pending.address, end, GPCC_SIM_SILENT_STORE);
        return;
    }
    /* A narrow value is updated by swapping the word around it. */
    if (pending.kind == GPCC_SIM_IMPROVEMENT && end == sizeof(unsigned)) {
        while (pending.address[first] == pending.before[first])
            first++;
        while (pending.address[end - 1] == pending.before[end - 1])
            end--;
    }
    record(pending.address + first, end - first, pending.kind);
}

static void begin_store(const void *address, size_t size, enum gpcc_sim_access kind)
{
    gpcc_races_finish_store();
    if (size > pending.capacity) {
        free(pending.before);
        pending.before = malloc(size);
        pending.capacity = pending.before ? size : 0;
        need(pending.before);
    }
    memcpy(pending.before, address, size);
    pending.address = address;
    pending.size = size;
    pending.kind = kind;
}

void gpcc_races_access(const void *address, unsigned long size, enum gpcc_sim_access kind)
{
    if (size == 0)
        return;
    if (kind == GPCC_SIM_LOAD) {
        /* Not at every load: in the copy of a struct, the load comes between the report and the store. */
        if (is_within(address, pending.address, pending.size))
            gpcc_races_finish_store();
        record(address, size, kind);
        return;
    }
    if (kind != GPCC_SIM_VOLATILE_LOAD && kind != GPCC_SIM_VOLATILE_STORE)
        begin_store(address, size, kind);
    if (kind != GPCC_SIM_STORE && kind != GPCC_SIM_VOLATILE_LOAD)
        need(gpcc_order_signal());
    if (kind != GPCC_SIM_STORE && kind != GPCC_SIM_VOLATILE_STORE)
        gpcc_order_observe();
}

void gpcc_races_fence(void)
{
    gpcc_races_finish_store();
    gpcc_order_fence();
}
