/* A card's memory, pinned memory, and the copies that the driver does itself. */
#include "../pages.h"
#include "cuda_device.h"

#include <stdint.h>
#include <sys/mman.h>

DeviceStatus gpcc_cuda_available_memory(Device *device, size_t *bytes)
{
    size_t total = 0;
    return CUDA_CALL(device, cuMemGetInfo, bytes, &total);
}

DeviceStatus gpcc_cuda_allocate(Device *device, size_t size, void **memory)
{
    return CUDA_CALL(device, cuMemAlloc, memory, size ? size : 1);
}

DeviceStatus gpcc_cuda_release(Device *device, void *memory)
{
    DEVICE_TRY(CUDA_CALL(device, cuCtxSynchronize, ));
    return CUDA_CALL(device, cuMemFree, memory);
}

/* The driver pins small pages, at 0.4 ms per MiB. Our own huge pages take a sixth of that. */
static bool is_registered(Device *device, size_t size)
{
    return gpcc_cuda_device(device)->can_register && size > 0 && size % HUGE_PAGE == 0;
}

static char *map_huge_pages(size_t size)
{
    char *mapping = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)mapping % HUGE_PAGE;
    char *memory = mapping + lead;
    if (lead > 0)
        munmap(mapping, lead);
    munmap(memory + size, HUGE_PAGE - lead);
    madvise(memory, size, MADV_HUGEPAGE);
    /* After a fork, copy on write would part the parent from the pages that the card uses. */
    madvise(memory, size, MADV_DONTFORK);
    /* The driver would fault the pages in one after the other. */
    gpcc_touch_pages(memory, size);
    return memory;
}

DeviceStatus gpcc_cuda_allocate_pinned(Device *device, size_t size, void **memory)
{
    if (!is_registered(device, size))
        return CUDA_CALL(device, cuMemHostAlloc, memory, size ? size : 1, CU_MEMHOST_DEVICEMAP);
    char *pages = map_huge_pages(size);
    if (!pages)
        return gpcc_device_out_of_host_memory();
    DeviceStatus status = CUDA_CALL(device, cuMemHostRegister, pages, size, CU_MEMHOST_DEVICEMAP);
    if (status == DEVICE_OK)
        *memory = pages;
    else
        munmap(pages, size);
    return status;
}

DeviceStatus gpcc_cuda_release_pinned(Device *device, void *memory, size_t size)
{
    DEVICE_TRY(CUDA_CALL(device, cuCtxSynchronize, ));
    if (!is_registered(device, size))
        return CUDA_CALL(device, cuMemFreeHost, memory);
    DEVICE_TRY(CUDA_CALL(device, cuMemHostUnregister, memory));
    munmap(memory, size);
    return DEVICE_OK;
}

DeviceStatus gpcc_cuda_copy(DeviceStream *stream, CopyDirection direction, void *to, const void *from,
                            size_t size)
{
    if (direction == COPY_TO_DEVICE)
        return STREAM_CALL(stream, cuMemcpyHtoDAsync, to, from, size, stream->handle);
    if (direction == COPY_TO_HOST)
        return STREAM_CALL(stream, cuMemcpyDtoHAsync, to, from, size, stream->handle);
    return STREAM_CALL(stream, cuMemcpyDtoDAsync, to, from, size, stream->handle);
}

DeviceStatus gpcc_cuda_copy_rows(DeviceStream *stream, CopyDirection direction, const DeviceRows *rows)
{
    size_t max_pitch = (size_t)gpcc_cuda_device(stream->device)->max_pitch;
    if (rows->count <= 1 || rows->to_pitch > max_pitch || rows->from_pitch > max_pitch) {
        for (size_t row = 0; row < rows->count; row++)
            DEVICE_TRY(gpcc_cuda_copy(stream, direction, (char *)rows->to + row * rows->to_pitch,
                                      (const char *)rows->from + row * rows->from_pitch, rows->size));
        return DEVICE_OK;
    }
    const CudaCopy2D copy = {
        .from = {.memory_type = CU_MEMORYTYPE_UNIFIED, .address = rows->from, .pitch = rows->from_pitch},
        .to = {.memory_type = CU_MEMORYTYPE_UNIFIED, .address = rows->to, .pitch = rows->to_pitch},
        .width = rows->size,
        .height = rows->count,
    };
    return STREAM_CALL(stream, cuMemcpy2DAsync, &copy, stream->handle);
}

DeviceStatus gpcc_cuda_fill(DeviceStream *stream, void *memory, unsigned char byte, size_t size)
{
    return STREAM_CALL(stream, cuMemsetD8Async, memory, byte, size, stream->handle);
}
