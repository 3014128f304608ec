#include "verify/versions.h"

#include "support/message.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void add_box(Versions *versions, const struct gpcc_call *call, Box box, long array, bool is_rough)
{
    const Output output = {box, call->data.arrays[array], versions->version_size, is_rough};
    APPEND(&versions->outputs, output);
    versions->version_size += gpcc_box_bytes(&box);
}

/* Leaves out the call's own records, which the runs change. */
static void add_vague_range(Versions *versions, const struct gpcc_call *call, Range range, long array,
                            bool is_rough)
{
    Ranges parts = {0};
    gpcc_readable_parts(range, &parts);
    const struct gpcc_launch *launch = call->launch;
    gpcc_ranges_remove(&parts, range_at(launch, sizeof *launch));
    gpcc_ranges_remove(&parts,
                       range_at(launch->bindings, (size_t)call->data.array_count * sizeof *launch->bindings));
    gpcc_ranges_remove(&parts, range_at(call->result.record, (size_t)call->result.size));
    for (size_t i = 0; i < parts.count; i++)
        add_box(versions, call, box_of_range(parts.items[i]), array, is_rough);
    gpcc_ranges_free(&parts);
}

const char *gpcc_list_outputs(Versions *versions, const Job *job)
{
    const struct gpcc_call *call = job->call;
    Footprint *footprint = job->footprint;
    for (size_t i = 0; i < footprint->uses.count; i++) {
        Use *use = &footprint->uses.items[i];
        if (!(use->flags & GPCC_WRITE) || (use->flags & GPCC_ON_HOST))
            continue;
        gpcc_refine_use(use);
        Range hull = gpcc_box_hull(&use->box);
        if (use->kind == EXTENT_MAPPING)
            return call->data.arrays[use->array].name;
        if (!is_vague(use) || (use->kind != EXTENT_STACK && gpcc_is_readable(hull)))
            add_box(versions, call, use->box, use->array, false);
        else
            add_vague_range(versions, call, hull, use->array, use->kind == EXTENT_STACK);
    }
    gpcc_measure_hulls(footprint);
    for (long array = 0; footprint->reach && array < call->data.array_count; array++) {
        const Ranges *written = &footprint->reach->arrays[array].written;
        if (gpcc_ranges_share(written, &footprint->reach->rough))
            return call->data.arrays[array].name;
        for (size_t i = 0; i < written->count; i++)
            add_vague_range(versions, call, written->items[i], array, false);
    }
    versions->bytes = gpcc_map_aside(call->site, VERSIONS * versions->version_size);
    return NULL;
}

void *gpcc_map_aside(const struct gpcc_site *site, size_t size)
{
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        gpcc_fatal(site, "GP_VERIFY needs %zu bytes of host memory for this loop; try a smaller input", size);
    return memory;
}

void gpcc_unmap_aside(void *memory, size_t size)
{
    if (memory)
        munmap(memory, size + 1);
}

char *gpcc_saved(const Versions *versions, Version version, const Output *output)
{
    return versions->bytes + version * versions->version_size + output->offset;
}

void gpcc_save_outputs(const Versions *versions, Version version)
{
    for (size_t i = 0; i < versions->outputs.count; i++) {
        const Output *output = &versions->outputs.items[i];
        const Box *box = &output->box;
        for (size_t piece = 0, pieces = gpcc_box_pieces(box); piece < pieces; piece++)
            memcpy(gpcc_saved(versions, version, output) + piece * box->size,
                   (void *)gpcc_box_piece(box, piece), box->size);
    }
}

/* Stores only to bytes that have changed: the others may be read-only. */
static void restore_bytes(volatile char *bytes, const char *saved, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        if (bytes[k] != saved[k])
            bytes[k] = saved[k];
    }
}

void gpcc_restore_outputs(const Versions *versions, Version version)
{
    for (size_t i = 0; i < versions->outputs.count; i++) {
        const Output *output = &versions->outputs.items[i];
        const Box *box = &output->box;
        for (size_t piece = 0, pieces = gpcc_box_pieces(box); piece < pieces; piece++)
            restore_bytes((char *)gpcc_box_piece(box, piece),
                          gpcc_saved(versions, version, output) + piece * box->size, box->size);
    }
}

void gpcc_equalize_padding(const Versions *versions, const Output *output)
{
    const Box *box = &output->box;
    const long record_size = output->array.record_size;
    for (size_t piece = 0, pieces = gpcc_box_pieces(box); output->array.padding && piece < pieces; piece++) {
        const char *bytes = (const char *)gpcc_box_piece(box, piece);
        const long first = (bytes - (const char *)output->array.base) % record_size + record_size;
        for (size_t k = 0; k < box->size; k++) {
            if (output->array.padding[(first + (long)k) % record_size] != '.')
                continue;
            for (Version version = 0; version < VERSIONS; version++)
                gpcc_saved(versions, version, output)[piece * box->size + k] = bytes[k];
        }
    }
}

void gpcc_free_versions(Versions *versions)
{
    gpcc_unmap_aside(versions->bytes, VERSIONS * versions->version_size);
    free(versions->outputs.items);
}
