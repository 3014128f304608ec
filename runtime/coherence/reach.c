/* Follows the pointers that a statement loads, breadth first and each only once.

   The accesses to ordinary arrays that load pointers give the first visits. A visit applies all the accesses
   of its array to its pointer, adds the bytes to the reach, and queues the pointers that those load in turn.
   A hash table of the visits ends cycles, and shows two places that hold the same pointer. */
#include "coherence/reach.h"

#include "coherence/host_accesses.h"
#include "support/message.h"

#include <stdlib.h>
#include <string.h>

/* A pointer that leads to an array. */
typedef struct {
    uintptr_t pointer;
    uintptr_t slot; /* where it was first found */
    int array;
    bool is_vague; /* the statement may not use it, so it may be garbage */
} Visit;

typedef struct {
    DeviceContext *context;
    const struct gpcc_data *data;
    Reach *reach;
    struct {
        Visit *items;
        size_t count, capacity;
    } visits;
    uint32_t *table; /* of visits, each counted from 1, by open addressing */
    size_t table_size;
    Ranges *rows;      /* for each array: what each pointer leads to */
    Ranges *scanned;   /* for each unbounded access: the objects whose pointers it has loaded */
    Range last_object; /* rows often share one */
} Walk;

static uint32_t *find_entry(const Walk *walk, uintptr_t pointer, int array)
{
    /* Neighbouring rows keep near each other in the table, which spares the cache. */
    size_t hash = (pointer >> 12) * 0x9e3779b97f4a7c15U + (size_t)array * 0xc2b2ae3d27d4eb4fU;
    for (size_t at = (hash >> 32) + (pointer >> 4 & 255), step = 1;; at += step++) {
        uint32_t *entry = &walk->table[at & (walk->table_size - 1)];
        if (*entry == 0)
            return entry;
        const Visit *visit = &walk->visits.items[*entry - 1];
        if (visit->pointer == pointer && visit->array == array)
            return entry;
    }
}

static void grow_table(Walk *walk)
{
    if (walk->visits.count > UINT32_MAX / 4)
        gpcc_fatal(walk->context->site, "this statement follows more than %zu pointers",
                   walk->visits.count - 1);
    free(walk->table);
    walk->table_size = walk->table_size ? 4 * walk->table_size : 256;
    walk->table = gpcc_allocate(walk->table_size * sizeof *walk->table);
    for (size_t i = 0; i < walk->visits.count; i++)
        *find_entry(walk, walk->visits.items[i].pointer, walk->visits.items[i].array) = (uint32_t)(i + 1);
}

static void discover(Walk *walk, Visit visit)
{
    if (visit.pointer < PAGE_BYTES || visit.pointer >= ADDRESS_LIMIT)
        return;
    if (2 * walk->visits.count >= walk->table_size)
        grow_table(walk);
    Reached *reached = &walk->reach->arrays[visit.array];
    uint32_t *entry = find_entry(walk, visit.pointer, visit.array);
    if (*entry) {
        const Visit *first = &walk->visits.items[*entry - 1];
        reached->overlaps_itself |= first->slot != visit.slot;
        return;
    }
    APPEND(&walk->visits, visit);
    *entry = (uint32_t)walk->visits.count;
    reached->signature = (reached->signature ^ visit.pointer) * 0x100000001b3U + 1;
}

/* Rows and their members mostly come in order, so the lists stay short. */
static void add_range(Ranges *list, Range range)
{
    size_t last = list->count - 1;
    if (list->count > 0 && range.begin <= list->items[last].end && list->items[last].begin <= range.end)
        list->items[last] = join(list->items[last], range);
    else
        APPEND(list, range);
}

static void add_box(Ranges *list, const Box *box)
{
    if (box->rank == 0)
        add_range(list, gpcc_box_hull(box));
    else
        gpcc_box_list(box, list);
}

/* The places that an unbounded access may load a pointer from. */
static Box slots_in_extent(const Use *use, const struct gpcc_access *access)
{
    long given = access->dimensions[0].stride;
    size_t stride = given ? (size_t)labs(given) : sizeof(void *);
    Range extent = gpcc_box_hull(&use->box);
    uintptr_t first = extent.begin + (use->anchor % stride + stride - extent.begin % stride) % stride;
    if (first + sizeof(void *) > extent.end)
        return (Box){0};
    return (Box){.begin = first,
                 .size = sizeof(void *),
                 .rank = 1,
                 .dimensions = {{(extent.end - first - sizeof(void *)) / stride + 1, stride}}};
}

/* A search at every byte finds halves of pointers too. Under AddressSanitizer these may lead into its own
   mappings, and it knows all the objects that a pointer in a packed struct is likely to lead to. */
static bool is_torn(Visit visit)
{
    return visit.is_vague && visit.slot % sizeof(void *) != 0 && !gpcc_may_read_between_objects() &&
           is_empty(gpcc_find_object(visit.pointer));
}

static void load_pointers(Walk *walk, Use *use, const struct gpcc_access *access)
{
    gpcc_refine_use(use);
    Range hull = gpcc_box_hull(&use->box);
    Box slots = use->box;
    if (access->flags & GPCC_UNBOUNDED) {
        slots = slots_in_extent(use, access);
        Ranges *scanned = &walk->scanned[access - walk->data->accesses];
        Range first = {slots.begin, slots.begin + 1};
        if (slots.size == 0 || gpcc_ranges_cover(scanned, first))
            return;
        if (range_size(hull) > PAGE_BYTES)
            gpcc_ranges_add(scanned, first);
    }
    if (gpcc_resident)
        gpcc_host_reads(walk->context, &use->box);
    add_range(&walk->reach->slots, hull);
    bool is_readable = !is_vague(use) || gpcc_is_readable(hull);
    for (size_t piece = 0, pieces = gpcc_box_pieces(&slots); piece < pieces; piece++) {
        uintptr_t begin = gpcc_box_piece(&slots, piece);
        for (uintptr_t slot = begin; slot + sizeof(void *) <= begin + slots.size; slot += sizeof(void *)) {
            Visit visit = {.slot = slot, .array = (int)access->target, .is_vague = is_vague(use)};
            if (!is_readable && !gpcc_is_readable(range_at((void *)slot, sizeof(void *))))
                continue;
            memcpy(&visit.pointer, (void *)slot, sizeof visit.pointer);
            if (!(access->flags & GPCC_UNBOUNDED) && visit.pointer < ADDRESS_LIMIT)
                walk->reach->arrays[visit.array].set_bits |= visit.pointer;
            if (!is_torn(visit))
                discover(walk, visit);
        }
    }
}

static void add_use(Reach *reach, Use *use)
{
    bool writes = use->flags & GPCC_WRITE,
         is_rough = use->kind == EXTENT_MAPPING || use->kind == EXTENT_STACK;
    Range hull = gpcc_box_hull(&use->box);
    add_range(&reach->arrays[use->array].touched, hull);
    if (writes)
        add_range(&reach->arrays[use->array].written, hull);
    if (use->flags & GPCC_ON_HOST)
        return;
    if (is_rough)
        add_range(&reach->rough, hull);

    Box filled = use->box;
    gpcc_box_fill_narrow_gaps(&filled);
    if (writes && (is_vague(use) || gpcc_box_is_fine_grained(&use->box)))
        add_box(&reach->vague_writes, &filled);
    else if (writes)
        add_box(&reach->sure_writes, &use->box);
    if ((use->flags & GPCC_READ) && !(use->flags & GPCC_AFTER_WRITE))
        add_box(is_vague(use) ? &reach->vague_reads : &reach->sure_reads, &filled);
}

/* Searching for the object around each row of a block would take most of the time. */
static bool resolve_in_last_object(const Walk *walk, Use *use, uintptr_t pointer,
                                   const struct gpcc_access *access)
{
    if (!(access->flags & GPCC_UNBOUNDED) || !contains(walk->last_object, (Range){pointer, pointer + 64}))
        return false;
    *use = (Use){.box = box_of_range(walk->last_object),
                 .array = access->array,
                 .flags = access->flags | GPCC_AT_MOST,
                 .kind = EXTENT_OBJECT,
                 .anchor = pointer + (uintptr_t)access->offset};
    return true;
}

static void follow(Walk *walk, Visit visit)
{
    const struct gpcc_data *data = walk->data;
    Range row = {0};
    for (long i = 0; i < data->access_count; i++) {
        if (data->accesses[i].array != visit.array)
            continue;
        struct gpcc_access access = data->accesses[i];
        access.flags |= visit.is_vague ? GPCC_AT_MOST : 0;
        Use use;
        if (!resolve_in_last_object(walk, &use, visit.pointer, &access))
            gpcc_resolve_access(&use, (void *)visit.pointer, 0, &access);
        if (use.box.size == 0)
            continue;
        if ((access.flags & GPCC_UNBOUNDED) && use.kind == EXTENT_OBJECT)
            walk->last_object = gpcc_box_hull(&use.box);
        row = join(row, gpcc_box_hull(&use.box));
        if (access.target >= 0)
            load_pointers(walk, &use, &data->accesses[i]);
        add_use(walk->reach, &use);
    }
    if (!is_empty(row) && (data->arrays[visit.array].flags & GPCC_DISTINCT))
        APPEND(&walk->rows[visit.array], row);
}

static bool rows_overlap(Ranges *rows)
{
    gpcc_ranges_sort(rows);
    for (size_t i = 1; i < rows->count; i++) {
        if (rows->items[i].begin < rows->items[i - 1].end)
            return true;
    }
    return false;
}

static void finish(Walk *walk)
{
    Reach *reach = walk->reach;
    for (long i = 0; i < reach->array_count; i++) {
        gpcc_ranges_normalize(&reach->arrays[i].touched);
        gpcc_ranges_normalize(&reach->arrays[i].written);
        reach->arrays[i].overlaps_itself |= rows_overlap(&walk->rows[i]);
        gpcc_ranges_free(&walk->rows[i]);
    }
    Ranges *const lists[] = {&reach->slots,       &reach->sure_reads,   &reach->vague_reads,
                             &reach->sure_writes, &reach->vague_writes, &reach->rough};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        gpcc_ranges_normalize(lists[i]);
    for (long i = 0; i < reach->access_count; i++)
        gpcc_ranges_free(&walk->scanned[i]);
    reach->pointer_count = walk->visits.count;
    reach->bytes_read = gpcc_ranges_bytes(&reach->sure_reads) + gpcc_ranges_bytes(&reach->vague_reads);
    reach->bytes_written = gpcc_ranges_bytes(&reach->sure_writes) + gpcc_ranges_bytes(&reach->vague_writes);
    free(walk->scanned);
    free(walk->rows);
    free(walk->table);
    free(walk->visits.items);
}

void gpcc_walk_pointers(DeviceContext *context, const struct gpcc_data *data, Reach *reach)
{
    Walk walk = {.context = context,
                 .data = data,
                 .reach = reach,
                 .rows = gpcc_allocate((size_t)data->array_count * sizeof(Ranges)),
                 .scanned = gpcc_allocate((size_t)data->access_count * sizeof(Ranges))};
    for (long i = 0; i < data->access_count; i++) {
        const struct gpcc_access *access = &data->accesses[i];
        const struct gpcc_array *array = &data->arrays[access->array];
        if (access->target < 0 || (array->flags & (GPCC_REACHED | GPCC_LOCAL)))
            continue;
        Use use;
        gpcc_resolve_access(&use, array->base, array->object_size, access);
        if (use.box.size > 0)
            load_pointers(&walk, &use, access);
    }
    for (size_t i = 0; i < walk.visits.count; i++)
        follow(&walk, walk.visits.items[i]);
    finish(&walk);
}
