/* Lays out the copies of arrays that each thread has to itself. */
#include "execute/job.h"

enum {
    /* Keeps any type aligned, and two host threads out of one cache line. */
    COPY_ALIGNMENT = 64,
    /* A local array is placed as if it began here, so that its offsets may be negative. */
    LOCAL_ORIGIN = 1 << 30
};

static size_t aligned(size_t size)
{
    return (size + COPY_ALIGNMENT - 1) / COPY_ALIGNMENT * COPY_ALIGNMENT;
}

static bool has_copies(const struct gpcc_array *array)
{
    return array->flags & (GPCC_PER_THREAD | GPCC_LOCAL);
}

static uintptr_t origin_of(const struct gpcc_array *array)
{
    return array->flags & GPCC_LOCAL ? LOCAL_ORIGIN : (uintptr_t)array->base;
}

static Range copied_range(const Job *job, long number)
{
    const struct gpcc_call *call = job->call;
    const Footprint *footprint = job->footprint;
    Range range = {0};
    for (size_t i = 0; i < footprint->uses.count; i++) {
        if (footprint->uses.items[i].array == number)
            range = join(range, gpcc_box_hull(&footprint->uses.items[i].box));
    }
    for (long i = 0; (call->data.arrays[number].flags & GPCC_LOCAL) && i < call->data.access_count; i++) {
        Box box;
        if (call->data.accesses[i].array != number)
            continue;
        gpcc_box_of_access(&box, (void *)(uintptr_t)LOCAL_ORIGIN, &call->data.accesses[i]);
        range = join(range, gpcc_box_hull(&box));
    }
    return range;
}

static size_t stride_of(Range range)
{
    return aligned(range.begin % COPY_ALIGNMENT + range_size(range));
}

static size_t stamp_bytes(const struct gpcc_array *array, Range range)
{
    size_t element = array->element_size > 0 ? (size_t)array->element_size : 1;
    return array->flags & GPCC_STAMPED ? aligned((range_size(range) / element + 1) * sizeof(long)) : 0;
}

size_t gpcc_copy_bytes(const Job *job)
{
    size_t bytes = 0;
    for (long i = 0; i < job->call->data.array_count; i++) {
        if (!has_copies(&job->call->data.arrays[i]))
            continue;
        Range range = copied_range(job, i);
        bytes += stride_of(range) + stamp_bytes(&job->call->data.arrays[i], range);
    }
    return bytes;
}

long gpcc_affordable_copies(const Job *job, long wanted, size_t budget)
{
    size_t bytes = gpcc_copy_bytes(job);
    if (bytes > 0 && budget / bytes < (size_t)wanted)
        wanted = (long)(budget / bytes);
    return wanted > 1 ? wanted : 1;
}

void gpcc_lay_out_copies(const Job *job, char *memory, long count)
{
    for (long i = 0; i < job->call->data.array_count; i++) {
        const struct gpcc_array *array = &job->call->data.arrays[i];
        if (!has_copies(array))
            continue;
        Range range = copied_range(job, i);
        long begin = is_empty(range) ? 0 : (long)(range.begin - origin_of(array));
        size_t stride = stride_of(range), stamps = stamp_bytes(array, range);
        job->call->launch->bindings[i].copies = (struct gpcc_copies){
            .first = (char *)((uintptr_t)memory + range.begin % COPY_ALIGNMENT - (uintptr_t)begin),
            .stride = (long)stride,
            .count = count,
            .begin = begin,
            .size = (long)range_size(range),
            .stamps = stamps ? (long *)(memory + stride * (size_t)count) : NULL};
        memory += (stride + stamps) * (size_t)count;
    }
}

void gpcc_set_copy_count(const Job *job, long count)
{
    for (long i = 0; i < job->call->data.array_count; i++)
        job->call->launch->bindings[i].copies.count = count;
}
