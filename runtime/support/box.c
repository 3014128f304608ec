#include "support/box.h"

#include "support/message.h"

enum {
    /* Where strides prove nothing, boxes of up to this many pieces are compared piece by piece. */
    MAX_PIECES_COMPARED = 16384,
    /* Skipping the gap between two pieces costs about as much as copying this. */
    FINE_STRIDE = 192,
    FEW_PIECES = 16
};

/* From the first byte to the last of the innermost 'levels' dimensions. */
static size_t span(const Box *box, int levels)
{
    size_t bytes = box->size;
    for (int d = 0; d < levels; d++)
        bytes += (box->dimensions[d].count - 1) * box->dimensions[d].stride;
    return bytes;
}

static void insert_dimension(Box *box, size_t count, size_t stride)
{
    int d = box->rank++;
    for (; d > 0 && box->dimensions[d - 1].stride > stride; d--)
        box->dimensions[d] = box->dimensions[d - 1];
    box->dimensions[d].count = count;
    box->dimensions[d].stride = stride;
}

/* Merges dimensions that continue each other. Returns false if it had to fill in interleaved ones. */
static bool merge_dimensions(Box *box)
{
    int rank = box->rank;
    box->rank = 0;
    for (int d = 0; d < rank; d++) {
        size_t count = box->dimensions[d].count, stride = box->dimensions[d].stride;
        if (box->rank > 0) {
            size_t *inner_count = &box->dimensions[box->rank - 1].count;
            size_t inner_stride = box->dimensions[box->rank - 1].stride;
            if (stride <= *inner_count * inner_stride && stride % inner_stride == 0) {
                *inner_count += (count - 1) * (stride / inner_stride);
                continue;
            }
            if (stride < span(box, box->rank)) {
                *box = (Box){.begin = box->begin, .size = span(box, box->rank) + (count - 1) * stride};
                return false;
            }
        } else if (stride <= box->size) {
            box->size += (count - 1) * stride;
            continue;
        }
        box->dimensions[box->rank++] = box->dimensions[d];
    }
    return true;
}

static uintptr_t clamp_address(__int128 address)
{
    if (address < 0)
        return 0;
    return address > (__int128)ADDRESS_LIMIT ? ADDRESS_LIMIT : (uintptr_t)address;
}

bool gpcc_box_of_access(Box *box, const void *base, const struct gpcc_access *access)
{
    box->begin = box->size = 0;
    box->rank = 0;
    if (access->size < 1)
        return true;
    __int128 begin = (intptr_t)((uintptr_t)base + (uintptr_t)access->offset);
    __int128 end = begin + access->size;
    for (long d = 0; d < access->rank; d++) {
        long count = access->dimensions[d].count, stride = access->dimensions[d].stride;
        if (count < 1) {
            box->rank = 0;
            return true;
        }
        if (count == 1 || stride == 0)
            continue;
        size_t distance = stride < 0 ? -(size_t)stride : (size_t)stride;
        uintptr_t reach = clamp_address((__int128)(count - 1) * distance);
        if (stride < 0)
            begin -= reach;
        else
            end += reach;
        insert_dimension(box, (size_t)count, distance);
    }
    Range hull = {clamp_address(begin), clamp_address(end)};
    box->begin = hull.begin;
    box->size = (size_t)access->size;
    if (begin >= 0 && end < (__int128)ADDRESS_LIMIT && merge_dimensions(box))
        return true;
    *box = box_of_range(hull);
    return false;
}

Range gpcc_box_hull(const Box *box)
{
    return (Range){box->begin, box->begin + span(box, box->rank)};
}

size_t gpcc_box_pieces(const Box *box)
{
    size_t pieces = box->size > 0;
    for (int d = 0; d < box->rank; d++)
        pieces *= box->dimensions[d].count;
    return pieces;
}

size_t gpcc_box_bytes(const Box *box)
{
    return gpcc_box_pieces(box) * box->size;
}

static void list_pieces(const Box *box, int levels, uintptr_t begin, Ranges *list)
{
    if (levels == 0) {
        APPEND(list, (Range){begin, begin + box->size});
        return;
    }
    for (size_t k = 0; k < box->dimensions[levels - 1].count; k++)
        list_pieces(box, levels - 1, begin + k * box->dimensions[levels - 1].stride, list);
}

void gpcc_box_list(const Box *box, Ranges *list)
{
    if (box->size > 0)
        list_pieces(box, box->rank, box->begin, list);
}

Ranges gpcc_box_set(const Box *box)
{
    Ranges set = gpcc_ranges_for(gpcc_box_pieces(box));
    gpcc_box_list(box, &set);
    gpcc_ranges_bridge(&set, 0);
    return set;
}

/* 'count' steps of the outermost dimension, from step 'first'. */
static Box outer_steps(const Box *box, size_t first, size_t count)
{
    Box part = *box;
    part.begin += first * box->dimensions[box->rank - 1].stride;
    if (count == 1)
        part.rank--;
    else
        part.dimensions[box->rank - 1].count = count;
    return part;
}

/* The steps of the outermost dimension in which a range, inside the hull, begins and ends. */
static void find_steps(const Box *box, Range range, size_t *first, size_t *last)
{
    size_t stride = box->dimensions[box->rank - 1].stride;
    *first = (range.begin - box->begin) / stride;
    *last = (range.end - 1 - box->begin) / stride;
}

/* The steps of the outermost dimension that lie wholly inside the range make one box. The step at each end is
   clipped in the same way, with one dimension fewer. */
void gpcc_box_clip(const Box *box, Range range, Boxes *list)
{
    Range hull = gpcc_box_hull(box);
    range = intersect(range, hull);
    if (is_empty(range))
        return;
    if (box->rank == 0 || contains(range, hull)) {
        APPEND(list, box->rank == 0 ? box_of_range(range) : *box);
        return;
    }
    size_t first, last;
    find_steps(box, range, &first, &last);
    Box edge = outer_steps(box, first, 1);
    gpcc_box_clip(&edge, range, list);
    if (last > first + 1)
        APPEND(list, outer_steps(box, first + 1, last - first - 1));
    if (last > first) {
        edge = outer_steps(box, last, 1);
        gpcc_box_clip(&edge, range, list);
    }
}

bool gpcc_box_meets(const Box *box, Range range)
{
    range = intersect(range, gpcc_box_hull(box));
    if (is_empty(range) || box->rank == 0)
        return !is_empty(range);
    size_t first, last;
    find_steps(box, range, &first, &last);
    /* A range that reaches into a later step holds that step's first byte. */
    Box edge = outer_steps(box, first, 1);
    return last > first || gpcc_box_meets(&edge, range);
}

uintptr_t gpcc_box_piece(const Box *box, size_t number)
{
    uintptr_t begin = box->begin;
    for (int d = 0; d < box->rank; d++) {
        begin += number % box->dimensions[d].count * box->dimensions[d].stride;
        number /= box->dimensions[d].count;
    }
    return begin;
}

void gpcc_box_fill_narrow_gaps(Box *box)
{
    while (box->rank > 0) {
        size_t stride = box->dimensions[0].stride, gap = stride - box->size;
        if (gap >= PAGE_BYTES || (stride > FINE_STRIDE && gap > box->size / 4))
            return;
        box->size = span(box, 1);
        box->rank--;
        for (int d = 0; d < box->rank; d++)
            box->dimensions[d] = box->dimensions[d + 1];
    }
}

bool gpcc_box_is_fine_grained(const Box *box)
{
    return box->rank > 0 && box->dimensions[0].stride <= FINE_STRIDE && gpcc_box_pieces(box) > FEW_PIECES;
}

static bool have_same_dimensions(const Box *a, const Box *b)
{
    if (a->rank != b->rank)
        return false;
    for (int d = 0; d < a->rank; d++) {
        if (a->dimensions[d].count != b->dimensions[d].count ||
            a->dimensions[d].stride != b->dimensions[d].stride)
            return false;
    }
    return true;
}

bool gpcc_box_extend(Box *box, const Box *next)
{
    if (!have_same_dimensions(box, next))
        return false;
    if (next->begin != box->begin + box->size && box->begin != next->begin + next->size)
        return false;
    Box wider = *box;
    wider.begin = box->begin < next->begin ? box->begin : next->begin;
    wider.size += next->size;
    if (!merge_dimensions(&wider))
        return false;
    *box = wider;
    return true;
}

bool gpcc_box_equal(const Box *a, const Box *b)
{
    return a->begin == b->begin && a->size == b->size && have_same_dimensions(a, b);
}

/* The bytes that a box covers from its first, once addresses are taken modulo 'period'. */
static size_t folded_span(const Box *box, size_t period)
{
    size_t bytes = box->size;
    for (int d = 0; d < box->rank; d++) {
        if (box->dimensions[d].stride % period != 0)
            bytes += (box->dimensions[d].count - 1) * box->dimensions[d].stride;
    }
    return bytes;
}

/* Whether one of a's strides shows that the boxes take different parts of each period. */
static bool differ_in_phase(const Box *a, const Box *b)
{
    for (int d = 0; d < a->rank; d++) {
        size_t period = a->dimensions[d].stride;
        size_t phase = (b->begin % period + period - a->begin % period) % period;
        if (phase >= folded_span(a, period) && phase + folded_span(b, period) <= period)
            return true;
    }
    return false;
}

static bool pieces_meet(const Box *box, const Box *other)
{
    Range hull = gpcc_box_hull(box);
    if (!gpcc_box_meets(other, hull))
        return false;
    if (box->rank == 0)
        return true;
    for (size_t k = 0; k < box->dimensions[box->rank - 1].count; k++) {
        Box step = outer_steps(box, k, 1);
        if (pieces_meet(&step, other))
            return true;
    }
    return false;
}

/* Tries the hulls; then the phases, which tell interleaved members or columns apart; and last, for a box with
   few pieces, each of them against the other box. May say false of boxes that are apart. */
bool gpcc_box_disjoint(const Box *a, const Box *b)
{
    if (!overlap(gpcc_box_hull(a), gpcc_box_hull(b)) || differ_in_phase(a, b) || differ_in_phase(b, a))
        return true;
    if (gpcc_box_pieces(a) > gpcc_box_pieces(b))
        return gpcc_box_pieces(b) <= MAX_PIECES_COMPARED && !pieces_meet(b, a);
    return gpcc_box_pieces(a) <= MAX_PIECES_COMPARED && !pieces_meet(a, b);
}
