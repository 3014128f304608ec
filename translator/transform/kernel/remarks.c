/* Says under -fgp-info how the kernels work, and what moves between host and device. */
#include "support/intern.h"
#include "transform/kernel/offload.h"

void remark_on_techniques(const Offload *offload)
{
    List said = {0};
    FOR_EACH (const Routine, kernel, offload->kernels) {
        List news = {0};
        FOR_EACH (const char, technique, kernel->techniques)
            if (list_add_unique(&said, intern(technique)))
                list_append(&news, technique);
        if (news.count > 0)
            remark(offload->plan->nest->original->location, "%s%s",
                   kernel->when ? "where its sizes allow, " : "", join(&news, "; "));
    }
}

static const char *extent_of(const Array *array)
{
    if (array->flags & GPCC_REACHED)
        return " (through the pointers that lead there)";
    if (array->range)
        return " (as far as its clause says, range-checked)";
    return array->is_unbounded ? " (its whole object, range-checked)" : "";
}

void remark_on_copies(const Offload *offload)
{
    static const char *const directions[] = {
        [GPCC_READ] = "in", [GPCC_WRITE] = "out", [GPCC_READ | GPCC_WRITE] = "in and out"};
    FOR_EACH (const Array, array, offload->arrays) {
        long moves = 0;
        FOR_EACH (const Box, box, array->boxes)
            if (!(box->flags & (GPCC_ON_HOST | GPCC_AFTER_WRITE)))
                moves |= box->flags & (GPCC_READ | GPCC_WRITE);
        if (moves)
            remark(offload->plan->nest->original->location, "'%s' is copied %s%s", array->region->name,
                   directions[moves], extent_of(array));
    }
}
