/* Places the work arrays that an iteration's lanes have in common: in the block's shared memory as far as
   they are used, or else in the device's memory. */
#include "analysis/polyhedra/ranges.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "transform/kernel/lowering.h"

enum {
    SLAB_ALIGNMENT = 16,
    /* With more, a multiprocessor would hold too few threads to hide their waits. */
    MOST_BYTES_PER_LANE = 1024,
    LARGEST_RESULT = 128 /* bytes; a block folds those of its warps in what shared memory is left */
};

/* 0 if it is not a constant. */
static long declared_size(const Region *region)
{
    if (region->kind == REGION_POINTEE || !region->variable)
        return 0;
    const Range lengths = region->declaration && region->declaration->length
                              ? range_of(region->length, region->declared_when)
                              : (Range){0};
    if (lengths.has_high && is_constant(lengths.high))
        return constant_term(lengths.high) * region->variable->type->element->size;
    return region->variable->type->size;
}

static long aligned(long size)
{
    return (size + SLAB_ALIGNMENT - 1) / SLAB_ALIGNMENT * SLAB_ALIGNMENT;
}

static Polynomial used_size(const Region *region, long declared)
{
    Polynomial end = constant(0);
    FOR_EACH (const Access, access, region->accesses) {
        const Range offsets = range_of(access->offset, access->domain);
        if (!offsets.has_high)
            return constant(aligned(declared));
        end = maximum_of(end, add_constant(offsets.high, access->size));
    }
    return scale(divided_up(minimum_of(end, constant(declared)), SLAB_ALIGNMENT), SLAB_ALIGNMENT);
}

static const Array *array_with_copies(const Lowering *lowering, const Region *region)
{
    const Array *array = map_get(&lowering->offload->array_of, region);
    return array && (array->flags & GPCC_PER_THREAD) ? array : NULL;
}

/* Only the device's copies can start with the program's values, or have stamps. */
static bool may_be_in_shared_memory(const Lowering *lowering, const Region *region, long taken)
{
    const long size = declared_size(region);
    const Array *array = array_with_copies(lowering, region);
    const Polynomial lanes = lowering->lanes->most;
    const Variable *result = lowering->offload->result;
    if (size <= 0 || (result && result->type->size > LARGEST_RESULT) ||
        taken + aligned(size) > GPCC_SHARED_BYTES ||
        innermost_element(region->variable->type)->alignment > SLAB_ALIGNMENT)
        return false;
    return !array || !((array->flags & GPCC_STAMPED) || (array->group && array->group->is_copied_in) ||
                       (is_constant(lanes) && taken + size > constant_term(lanes) * MOST_BYTES_PER_LANE));
}

/* The map takes a pointer that is not the thread's own for an address of the host's. */
static bool may_be_searched_for(const Lowering *lowering, const Region *region)
{
    bool has_map = false;
    FOR_EACH (const Array, array, lowering->offload->arrays)
        has_map |= (array->flags & (GPCC_REACHED | GPCC_MAPPED)) != 0;
    FOR_EACH (const Access, access, region->accesses)
        if (has_map && access->is_ambiguous)
            return true;
    return false;
}

static void declare_in_slab(Lowering *lowering, const Region *region, Variable *slab, Polynomial offset)
{
    const Variable *base = region->base->variable;
    const Type *type = base ? base->type : pointer_type(innermost_element(region->variable->type));
    (void)declare_own(lowering, region, region->name, type,
                      byte_offset(new_reference(slab), host_number(lowering, offset, "slab_offset"), type));
}

bool place_common_arrays(Lowering *lowering)
{
    List shared = {0}, offsets = {0}, names = {0};
    long taken = 0;
    /* First those that have nowhere else to go. */
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (const Region, region, lowering->lanes->common) {
            if ((array_with_copies(lowering, region) != NULL) != (pass == 1))
                continue;
            const bool fits = may_be_in_shared_memory(lowering, region, taken);
            if (may_be_searched_for(lowering, region) || (!fits && pass == 0))
                return false;
            if (!fits)
                continue;
            list_append(&shared, region);
            list_append(&offsets, arena_copy(&lowering->slab_bytes, sizeof(Polynomial)));
            list_append(&names, format("'%s'", region->name));
            taken += aligned(declared_size(region));
            lowering->slab_bytes = add(lowering->slab_bytes, used_size(region, declared_size(region)));
        }
    FOR_EACH (const Array, array, lowering->offload->arrays)
        if ((array->flags & GPCC_PER_THREAD) && !list_contains(&lowering->lanes->common, array->region))
            return false;
    if (shared.count == 0)
        return true;

    Expr *before =
        new_binary(OP_MULTIPLY, axis_intrinsic(INTRINSIC_LOCAL_INDEX, 1),
                   new_convert(host_number(lowering, lowering->slab_bytes, "slab_bytes"), int_type()));
    Expr *all = new_intrinsic(INTRINSIC_SHARED_MEMORY, pointer_type(integer_type(1, true)), &(List){0});
    Variable *slab = declare_in(lowering->prologue, "slab", new_offset(all, before));
    FOR_EACH (const Region, region, shared)
        declare_in_slab(lowering, region, slab, *(const Polynomial *)offsets.items[region_index]);
    list_append(&lowering->techniques,
                format("%s %s in shared memory", join(&names, ", "), names.count > 1 ? "are" : "is"));
    return true;
}
