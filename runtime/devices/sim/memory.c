/* The simulated device's memory. It starts poisoned and lies between pages that fault. */
#include "sim_device.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 256
};

typedef enum {
    MEMORY_DEVICE = 1,
    MEMORY_PINNED = 2,
    MEMORY_EITHER = MEMORY_DEVICE | MEMORY_PINNED
} MemoryKind;

typedef struct {
    uintptr_t begin;
    size_t size; /* at least 1 */
    MemoryKind kind;
    char *mapping;
    size_t mapping_size;
} Block;

static void *blocks; /* a tree for tsearch */
static size_t used_bytes;

void gpcc_sim_poison(void *memory, size_t size)
{
    const unsigned long poison = SIM_POISON;
    size_t whole = size - size % sizeof poison;
    for (size_t offset = 0; offset < whole; offset += sizeof poison)
        memcpy((char *)memory + offset, &poison, sizeof poison);
    memcpy((char *)memory + whole, &poison, size - whole);
}

/* Blocks that overlap count as equal. */
static int compare_blocks(const void *left, const void *right)
{
    const Block *a = left, *b = right;
    if (a->begin + a->size <= b->begin)
        return -1;
    return a->begin >= b->begin + b->size;
}

static Block *find_block(const void *address)
{
    const Block probe = {.begin = (uintptr_t)address, .size = 1};
    Block *const *found = tfind(&probe, &blocks, compare_blocks);
    return found ? *found : NULL;
}

static DeviceStatus check_range(const void *address, size_t size, MemoryKind kind)
{
    const Block *block = find_block(address);
    if (size == 0 ||
        (block && (block->kind & kind) && size <= block->begin + block->size - (uintptr_t)address))
        return DEVICE_OK;
    return gpcc_device_fail(DEVICE_FAILED, "the %zu bytes at %p are not within one block of %s memory", size,
                            address, kind == MEMORY_PINNED ? "pinned" : "device");
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* The block ends as near the upper guard page as its alignment allows. */
static char *map_block(Block *block)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t usable = round_up(block->size, page);
    block->mapping_size = usable + 2 * page;
    block->mapping = mmap(NULL, block->mapping_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block->mapping == MAP_FAILED)
        return NULL;
    char *pages = block->mapping + page;
    char *memory = pages + usable - round_up(block->size, ALIGNMENT);
    block->begin = (uintptr_t)memory;
    if (mprotect(pages, usable, PROT_READ | PROT_WRITE) != 0 || !tsearch(block, &blocks, compare_blocks)) {
        munmap(block->mapping, block->mapping_size);
        return NULL;
    }
    madvise(pages, usable, MADV_HUGEPAGE); /* a thread's strides each land on another small page */
    gpcc_sim_poison(pages, usable);
    return memory;
}

static DeviceStatus add_block(const Device *device, MemoryKind kind, size_t size, void **memory)
{
    if (kind == MEMORY_DEVICE && size > device->properties.memory - used_bytes)
        return gpcc_device_fail(DEVICE_OUT_OF_MEMORY, "out of memory on the simulated device");
    Block *block = malloc(sizeof *block);
    if (!block)
        return gpcc_device_out_of_host_memory();
    *block = (Block){.size = size, .kind = kind};
    char *mapped = map_block(block);
    if (!mapped) {
        free(block);
        return gpcc_device_out_of_host_memory();
    }
    if (kind == MEMORY_DEVICE)
        used_bytes += size;
    *memory = mapped;
    return DEVICE_OK;
}

static DeviceStatus remove_block(MemoryKind kind, void *memory)
{
    Block *block = find_block(memory);
    if (!block || block->kind != kind || block->begin != (uintptr_t)memory)
        return gpcc_device_fail(DEVICE_FAILED, "%p is released but was not allocated", memory);
    if (kind == MEMORY_DEVICE)
        used_bytes -= block->size;
    tdelete(block, &blocks, compare_blocks);
    munmap(block->mapping, block->mapping_size);
    free(block);
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_available_memory(Device *device, size_t *bytes)
{
    DEVICE_TRY(gpcc_sim_lock());
    *bytes = device->properties.memory - used_bytes;
    return gpcc_sim_unlock(DEVICE_OK);
}

DeviceStatus gpcc_sim_allocate(Device *device, size_t size, void **memory)
{
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(add_block(device, MEMORY_DEVICE, size ? size : 1, memory));
}

DeviceStatus gpcc_sim_release(Device *device, void *memory)
{
    (void)device;
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(remove_block(MEMORY_DEVICE, memory));
}

DeviceStatus gpcc_sim_allocate_pinned(Device *device, size_t size, void **memory)
{
    size_t whole_pages = round_up(size ? size : 1, (size_t)sysconf(_SC_PAGESIZE));
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(add_block(device, MEMORY_PINNED, whole_pages, memory));
}

DeviceStatus gpcc_sim_release_pinned(Device *device, void *memory, size_t size)
{
    (void)device;
    (void)size;
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(remove_block(MEMORY_PINNED, memory));
}

static DeviceStatus move_rows(CopyDirection direction, const DeviceRows *rows)
{
    if (rows->count == 0 || rows->size == 0)
        return DEVICE_OK;
    if (rows->to_pitch < rows->size || rows->from_pitch < rows->size)
        return gpcc_device_fail(DEVICE_FAILED, "rows of %zu bytes are longer than their pitch", rows->size);
    DEVICE_TRY(check_range(rows->to, (rows->count - 1) * rows->to_pitch + rows->size,
                           direction == COPY_TO_HOST ? MEMORY_PINNED : MEMORY_DEVICE));
    DEVICE_TRY(check_range(rows->from, (rows->count - 1) * rows->from_pitch + rows->size,
                           direction == COPY_TO_DEVICE ? MEMORY_PINNED : MEMORY_DEVICE));
    for (size_t row = 0; row < rows->count; row++)
        memcpy((char *)rows->to + row * rows->to_pitch, (const char *)rows->from + row * rows->from_pitch,
               rows->size);
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_copy_rows(DeviceStream *stream, CopyDirection direction, const DeviceRows *rows)
{
    (void)stream;
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(move_rows(direction, rows));
}

DeviceStatus gpcc_sim_copy(DeviceStream *stream, CopyDirection direction, void *to, const void *from,
                           size_t size)
{
    const DeviceRows row = {to, from, size, size, size, 1};
    return gpcc_sim_copy_rows(stream, direction, &row);
}

DeviceStatus gpcc_sim_store(DeviceStream *stream, void *to, const void *from, size_t size)
{
    (void)stream;
    if (size > DEVICE_STORE_LIMIT)
        return gpcc_device_fail(DEVICE_FAILED, "%zu bytes are too many to store", size);
    DEVICE_TRY(gpcc_sim_lock());
    DeviceStatus status = check_range(to, size, MEMORY_DEVICE);
    if (status == DEVICE_OK)
        memcpy(to, from, size);
    return gpcc_sim_unlock(status);
}

static DeviceStatus move_pieces(const DevicePiece *pieces, size_t count)
{
    DEVICE_TRY(check_range(pieces, count * sizeof *pieces, MEMORY_EITHER));
    for (size_t i = 0; i < count; i++) {
        DEVICE_TRY(check_range(pieces[i].to, pieces[i].size, MEMORY_EITHER));
        DEVICE_TRY(check_range(pieces[i].from, pieces[i].size, MEMORY_EITHER));
        memcpy(pieces[i].to, pieces[i].from, pieces[i].size);
    }
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_copy_pieces(DeviceStream *stream, const DevicePiece *pieces, size_t count)
{
    (void)stream;
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(move_pieces(pieces, count));
}

DeviceStatus gpcc_sim_fill(DeviceStream *stream, void *memory, unsigned char byte, size_t size)
{
    (void)stream;
    DEVICE_TRY(gpcc_sim_lock());
    DeviceStatus status = check_range(memory, size, MEMORY_EITHER);
    if (status == DEVICE_OK)
        memset(memory, byte, size);
    return gpcc_sim_unlock(status);
}

static DeviceStatus flip_bytes(unsigned char *into, const unsigned char *from, size_t size)
{
    DEVICE_TRY(check_range(into, size, MEMORY_EITHER));
    DEVICE_TRY(check_range(from, size, MEMORY_EITHER));
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        into[i] ^= from[i];
    return DEVICE_OK;
}

DeviceStatus gpcc_sim_exclusive_or(DeviceStream *stream, void *into, const void *from, size_t size)
{
    (void)stream;
    DEVICE_TRY(gpcc_sim_lock());
    return gpcc_sim_unlock(flip_bytes(into, from, size));
}
