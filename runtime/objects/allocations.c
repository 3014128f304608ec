/* A table from addresses to allocations that takes no lock and a few instructions to update.

   Allocations are sorted by size into levels. One that is at least as large as its level's granule is the
   only one of that level to begin in its granule, so it owns that slot. A lookup scans back, in each level,
   as far as the level's largest allocation could reach. */
#include "objects/allocations.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum {
    ADDRESS_BITS = 48,
    REGION_BITS = 28, /* slots are made for this much address space at a time */
    SMALL_BITS = 4,   /* malloc's alignment */
    MARGIN = 1 << 16, /* whole pages on any system */
    LEVELS = 3        /* besides the small allocations */
};

static const int granule_bits[LEVELS] = {12, 20, REGION_BITS};

typedef struct {
    _Atomic uintptr_t begin;
    _Atomic size_t size;
} Slot;

/* Only the pages that are written take memory. */
typedef struct {
    _Atomic uint16_t small_sizes[1 << (REGION_BITS - SMALL_BITS)];
    Slot slots[LEVELS][1 << (REGION_BITS - 12)];
} Region;

/* A program and its libraries share the table, since each may free what another has allocated. Under
   -Bsymbolic-functions that goes through different hooks. The name ends with the number of the layout. */
__attribute__((weak, visibility("default"))) struct {
    _Atomic(void *) directory; /* of regions */
    _Atomic size_t largest_size;
} table __asm__("gpcc_allocations_1");

/* What 'place' points to, which is zeroed memory if it pointed to nothing; null if there is none left. */
static void *map_once(_Atomic(void *) *place, size_t size)
{
    void *memory = atomic_load_explicit(place, memory_order_acquire);
    if (memory)
        return memory;
    /* Unreadable margins keep the table out of the extent of a neighbouring mapping. */
    size_t whole = size + 2 * MARGIN;
    char *mapping = mmap(NULL, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *fresh = mapping + MARGIN;
    madvise(fresh, size, MADV_NOHUGEPAGE);
    if (mprotect(fresh, size, PROT_READ | PROT_WRITE) == 0 &&
        atomic_compare_exchange_strong(place, &memory, fresh))
        return fresh;
    munmap(mapping, whole);
    return memory;
}

static Region *find_region(uintptr_t address)
{
    _Atomic(void *) *regions = atomic_load_explicit(&table.directory, memory_order_acquire);
    if (!regions || address >> ADDRESS_BITS)
        return NULL;
    return atomic_load_explicit(&regions[address >> REGION_BITS], memory_order_acquire);
}

static Region *make_region(uintptr_t address)
{
    _Atomic(void *) *regions = map_once(&table.directory, sizeof *regions << (ADDRESS_BITS - REGION_BITS));
    if (!regions || address >> ADDRESS_BITS)
        return NULL;
    return map_once(&regions[address >> REGION_BITS], sizeof(Region));
}

static size_t index_in_region(uintptr_t address, int bits)
{
    return (address & (((uintptr_t)1 << REGION_BITS) - 1)) >> bits;
}

static Slot *slot_of(Region *region, int level, uintptr_t address)
{
    return &region->slots[level][index_in_region(address, granule_bits[level])];
}

static _Atomic uint16_t *small_slot_of(Region *region, uintptr_t address)
{
    return &region->small_sizes[index_in_region(address, SMALL_BITS)];
}

static bool is_aligned(uintptr_t address)
{
    return address % (1 << SMALL_BITS) == 0;
}

void gpcc_record_allocation(uintptr_t begin, size_t size)
{
    Region *region = make_region(begin);
    if (!region)
        return;
    if (size >> granule_bits[0] == 0) {
        if (is_aligned(begin))
            atomic_store_explicit(small_slot_of(region, begin), (uint16_t)size, memory_order_relaxed);
        return;
    }
    int level = LEVELS - 1;
    while (size >> granule_bits[level] == 0)
        level--;
    Slot *slot = slot_of(region, level, begin);
    atomic_store_explicit(&slot->size, size, memory_order_relaxed);
    atomic_store_explicit(&slot->begin, begin, memory_order_release);
    size_t largest = atomic_load_explicit(&table.largest_size, memory_order_relaxed);
    while (size > largest && !atomic_compare_exchange_weak(&table.largest_size, &largest, size))
        continue;
}

size_t gpcc_erase_allocation(uintptr_t begin)
{
    Region *region = find_region(begin);
    if (!region)
        return 0;
    size_t size = atomic_load_explicit(small_slot_of(region, begin), memory_order_relaxed);
    if (size > 0 && is_aligned(begin)) {
        atomic_store_explicit(small_slot_of(region, begin), 0, memory_order_relaxed);
        return size;
    }
    for (int level = 0; level < LEVELS; level++) {
        Slot *slot = slot_of(region, level, begin);
        if (atomic_load_explicit(&slot->begin, memory_order_relaxed) == begin) {
            atomic_store_explicit(&slot->begin, 0, memory_order_relaxed);
            return atomic_load_explicit(&slot->size, memory_order_relaxed);
        }
    }
    return 0;
}

/* The allocation of a level, or -1 for the small ones, that begins in the granule of 'address'. */
static Range allocation_in_granule(int level, uintptr_t address)
{
    Region *region = find_region(address);
    if (!region)
        return (Range){0};
    if (level < 0) {
        uintptr_t begin = address >> SMALL_BITS << SMALL_BITS;
        return (Range){begin,
                       begin + atomic_load_explicit(small_slot_of(region, begin), memory_order_relaxed)};
    }
    Slot *slot = slot_of(region, level, address);
    uintptr_t begin = atomic_load_explicit(&slot->begin, memory_order_acquire);
    return (Range){begin, begin ? begin + atomic_load_explicit(&slot->size, memory_order_relaxed) : 0};
}

static Range scan_back(int level, uintptr_t address)
{
    size_t granule = (size_t)1 << (level < 0 ? SMALL_BITS : granule_bits[level]);
    size_t reach = level + 1 < LEVELS ? (size_t)1 << granule_bits[level + 1] : table.largest_size;
    for (size_t distance = granule; distance <= reach + granule && distance <= address; distance += granule) {
        Range found = allocation_in_granule(level, address - distance);
        if (!is_empty(found))
            return found;
    }
    return (Range){0};
}

Range gpcc_look_up_allocation(uintptr_t address, bool is_thorough)
{
    /* Most pointers are at or near the start of their allocation. */
    for (int level = -1; level < LEVELS; level++) {
        Range found = allocation_in_granule(level, address);
        if (holds(found, address))
            return found;
    }
    for (int level = -1; is_thorough && level < LEVELS; level++) {
        Range found = scan_back(level, address);
        if (holds(found, address))
            return found;
    }
    return (Range){0};
}
