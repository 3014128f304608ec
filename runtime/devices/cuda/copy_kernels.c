/* The copies that the driver has no call for. They are PTX, which suits every card and needs no toolkit
   to build. Both kernels move 8-byte words where the addresses allow it, and then the remaining bytes. */
#include "cuda_device.h"

enum {
    BLOCK_THREADS = 256
};

static const char source[] =
    ".version 6.0\n"
    ".target sm_50\n"
    ".address_size 64\n"

    /* One warp for each DevicePiece. */
    ".visible .entry gpcc_copy_pieces(.param .u64 list_in, .param .u64 count_in)\n"
    "{\n"
    "    .reg .pred done;\n"
    "    .reg .u32 block, width, thread, byte;\n"
    "    .reg .u64 list, count, piece, lane, to, from, size, whole, at, address, word;\n"
    "    ld.param.u64 list, [list_in];\n"
    "    ld.param.u64 count, [count_in];\n"
    "    mov.u32 block, %ctaid.x;\n"
    "    mov.u32 width, %ntid.x;\n"
    "    mov.u32 thread, %tid.x;\n"
    "    cvt.u64.u32 piece, thread;\n"
    "    mad.wide.u32 piece, block, width, piece;\n"
    "    and.b64 lane, piece, 31;\n"
    "    shr.u64 piece, piece, 5;\n"
    "    setp.ge.u64 done, piece, count;\n"
    "    @done ret;\n"
    "    mad.lo.u64 address, piece, 24, list;\n"
    "    ld.global.u64 to, [address];\n"
    "    ld.global.u64 from, [address + 8];\n"
    "    ld.global.u64 size, [address + 16];\n"
    /* whole = (to | from) % 8 ? 0 : size - size % 8 */
    "    or.b64 address, to, from;\n"
    "    and.b64 address, address, 7;\n"
    "    setp.ne.u64 done, address, 0;\n"
    "    and.b64 whole, size, -8;\n"
    "    selp.u64 whole, 0, whole, done;\n"
    "    shl.b64 at, lane, 3;\n"
    "words:\n"
    "    setp.ge.u64 done, at, whole;\n"
    "    @done bra rest;\n"
    "    add.u64 address, from, at;\n"
    "    ld.global.u64 word, [address];\n"
    "    add.u64 address, to, at;\n"
    "    st.global.u64 [address], word;\n"
    "    add.u64 at, at, 256;\n"
    "    bra words;\n"
    "rest:\n"
    "    add.u64 at, whole, lane;\n"
    "bytes:\n"
    "    setp.ge.u64 done, at, size;\n"
    "    @done ret;\n"
    "    add.u64 address, from, at;\n"
    "    ld.global.u8 byte, [address];\n"
    "    add.u64 address, to, at;\n"
    "    st.global.u8 [address], byte;\n"
    "    add.u64 at, at, 32;\n"
    "    bra bytes;\n"
    "}\n"

    /* One thread for each word of the first 'whole' bytes, and for each byte after them. */
    ".visible .entry gpcc_exclusive_or(.param .u64 into_in, .param .u64 from_in, .param .u64 whole_in,\n"
    "                                  .param .u64 size_in)\n"
    "{\n"
    "    .reg .pred done;\n"
    "    .reg .u32 block, width, thread, byte, other_byte;\n"
    "    .reg .u64 into, from, whole, size, index, at, target, address, word, other_word;\n"
    "    ld.param.u64 into, [into_in];\n"
    "    ld.param.u64 from, [from_in];\n"
    "    ld.param.u64 whole, [whole_in];\n"
    "    ld.param.u64 size, [size_in];\n"
    "    mov.u32 block, %ctaid.x;\n"
    "    mov.u32 width, %ntid.x;\n"
    "    mov.u32 thread, %tid.x;\n"
    "    cvt.u64.u32 index, thread;\n"
    "    mad.wide.u32 index, block, width, index;\n"
    "    shl.b64 at, index, 3;\n"
    "    setp.ge.u64 done, at, whole;\n"
    "    @done bra rest;\n"
    "    add.u64 target, into, at;\n"
    "    add.u64 address, from, at;\n"
    "    ld.global.u64 word, [target];\n"
    "    ld.global.u64 other_word, [address];\n"
    "    xor.b64 word, word, other_word;\n"
    "    st.global.u64 [target], word;\n"
    "rest:\n"
    "    add.u64 at, whole, index;\n"
    "    setp.ge.u64 done, at, size;\n"
    "    @done ret;\n"
    "    add.u64 target, into, at;\n"
    "    add.u64 address, from, at;\n"
    "    ld.global.u8 byte, [target];\n"
    "    ld.global.u8 other_byte, [address];\n"
    "    xor.b32 byte, byte, other_byte;\n"
    "    st.global.u8 [target], byte;\n"
    "    ret;\n"
    "}\n";

_Static_assert(sizeof(DevicePiece) == 24, "gpcc_copy_pieces knows this layout");

static DeviceStatus launch(DeviceStream *stream, const char *name, size_t threads, void **parameters)
{
    if (threads == 0)
        return DEVICE_OK;
    Device *device = stream->device;
    CudaDevice *cuda = gpcc_cuda_device(device);
    DeviceStatus status = DEVICE_OK;
    pthread_mutex_lock(&cuda->lock);
    if (!cuda->copy_kernels)
        status = CUDA_CALL(device, cuModuleLoadData, &cuda->copy_kernels, source);
    pthread_mutex_unlock(&cuda->lock);
    DEVICE_TRY(status);

    DeviceKernel kernel = {0};
    DEVICE_TRY(CUDA_CALL(device, cuModuleGetFunction, &kernel.handle, cuda->copy_kernels, name));
    unsigned blocks = (unsigned)((threads + BLOCK_THREADS - 1) / BLOCK_THREADS);
    const LaunchShape shape = {.grid = {blocks, 1, 1}, .block = {BLOCK_THREADS, 1, 1}};
    return gpcc_cuda_launch(stream, &kernel, &shape, parameters);
}

DeviceStatus gpcc_cuda_copy_pieces(DeviceStream *stream, const DevicePiece *pieces, size_t count)
{
    void *parameters[] = {&pieces, &count};
    return launch(stream, "gpcc_copy_pieces", 32 * count, parameters);
}

/* The first 'whole' bytes go as words, which must be aligned. */
static DeviceStatus exclusive_or_range(DeviceStream *stream, void *into, const void *from, size_t whole,
                                       size_t size)
{
    void *parameters[] = {&into, &from, &whole, &size};
    size_t threads = whole / 8 > size - whole ? whole / 8 : size - whole;
    return launch(stream, "gpcc_exclusive_or", threads, parameters);
}

DeviceStatus gpcc_cuda_exclusive_or(DeviceStream *stream, void *into, const void *from, size_t size)
{
    size_t lead = -(size_t)into % 8;
    if (lead != -(size_t)from % 8 || lead > size)
        lead = size;
    DEVICE_TRY(exclusive_or_range(stream, into, from, 0, lead));
    size_t rest = size - lead;
    return exclusive_or_range(stream, (char *)into + lead, (const char *)from + lead, rest - rest % 8, rest);
}
