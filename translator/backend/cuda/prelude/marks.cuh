// Shadow memory, as in gpcc/runtime.h.

//@ first_shadow cell_at
// The first shadow that ends after the address.
__device__ __forceinline__ const shadow_t *first_shadow(marks_t marks, unsigned long address)
{
    const shadow_t *shadow = (const shadow_t *)marks.shadows;
    for (long count = marks.count; count > 1; count -= count / 2) {
        if (shadow[count / 2 - 1].end <= address)
            shadow += count / 2;
    }
    return shadow;
}

// The cell for an address, or null. Moves the address on to the next that may have another.
__device__ __forceinline__ unsigned *cell_at(marks_t marks, unsigned long &address)
{
    const shadow_t shadow = *first_shadow(marks, address);
    if (address < shadow.begin || address >= shadow.end) {
        address = address < shadow.begin ? shadow.begin : ~0UL;
        return nullptr;
    }
    unsigned long index = (address - shadow.begin) >> shadow.granule_bits;
    address = shadow.begin + ((index + 1) << shadow.granule_bits);
    return shadow.cells + index;
}

//@ mark
enum {
    mark_read = 1,
    mark_write = 2,
    mark_shared = 4,
    mark_own = 8,
    mark_bits = 3
};

// Returns the cell's new flags. A writer expects to be the first, and a reader to change nothing.
__device__ __forceinline__ unsigned add_mark(unsigned *cell, unsigned flags, unsigned iteration)
{
    unsigned seen = flags == mark_read || flags & mark_shared ? *(volatile unsigned *)cell : 0;
    for (;;) {
        unsigned other = seen >> mark_bits;
        unsigned all = (seen & 7) | flags | (seen && other != iteration ? mark_shared : 0);
        bool is_later_store = flags == mark_write && iteration > other;
        unsigned wanted = (seen && !is_later_store ? other : iteration) << mark_bits | all;
        unsigned found = wanted == seen ? seen : atomicCAS(cell, seen, wanted);
        if (found == seen)
            return all;
        seen = found;
    }
}

template <class T>
__device__ __forceinline__ T *mark(T *pointer, long size, int kind, int array, long iteration, long shift,
                                   marks_t marks, status_t status)
{
    unsigned long end = (unsigned long)pointer + size;
    for (unsigned long address = (unsigned long)pointer; address < end && marks.count > 0;) {
        unsigned long original = address + shift;
        unsigned *cell = cell_at(marks, address);
        unsigned flags = kind & 7;
        if (cell && kind & mark_own) {
            flags &= *cell == iteration ? 0 : 7;
            if (kind & mark_write)
                *cell = iteration;
            cell = flags ? cell_at(marks, original) : nullptr;
        }
        unsigned all = cell ? add_mark(cell, flags, iteration) : 0;
        if (all == (mark_read | mark_write | mark_shared))
            stop_thread(status, fault_conflict, array);
        volatile long *has_duplicates = &((fault_t *)status.fault)->has_duplicates;
        if (kind == mark_write && all & mark_shared && !*has_duplicates)
            *has_duplicates = 1;
    }
    return pointer;
}

//@ is_last_store
__device__ __forceinline__ bool is_last_store(const void *pointer, long iteration, marks_t marks)
{
    unsigned long address = (unsigned long)pointer;
    const unsigned *cell = marks.count > 0 ? cell_at(marks, address) : nullptr;
    return !cell || *cell >> 3 <= iteration;
}
