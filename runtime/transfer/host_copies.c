#include "host_copies.h"

#include "support/ranges.h"

#include <endian.h>
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#ifdef __x86_64__
#include <immintrin.h>

/* Masked loads and stores skip single bytes at no cost. Returns how many bytes are done. */
__attribute__((target("avx512bw"))) static size_t flip_vectors(char *host, const char *flips, size_t size)
{
    size_t done = 0;
    for (; size - done >= sizeof(__m512i); done += sizeof(__m512i)) {
        __m512i flip = _mm512_loadu_si512(flips + done);
        __mmask64 changed = _mm512_test_epi8_mask(flip, flip);
        if (changed)
            _mm512_mask_storeu_epi8(host + done, changed,
                                    _mm512_xor_si512(_mm512_maskz_loadu_epi8(changed, host + done), flip));
    }
    return done;
}

/* Returns how many bytes are done. */
__attribute__((target("avx2"))) static size_t stream_lines(char *to, const char *from, size_t size)
{
    enum {
        LINE = 64,
        READ_AHEAD = 4096 /* the processor's own prefetching stops at each page */
    };
    size_t done = -(uintptr_t)to % LINE;
    if (done > size)
        return 0;
    memcpy(to, from, done);
    for (; size - done >= LINE; done += LINE) {
        const __m256i *source = (const __m256i *)(from + done);
        __m256i *target = (__m256i *)(to + done);
        _mm_prefetch(from + done + READ_AHEAD, _MM_HINT_T1);
        _mm256_stream_si256(target, _mm256_loadu_si256(source));
        _mm256_stream_si256(target + 1, _mm256_loadu_si256(source + 1));
    }
    _mm_sfence();
    return done;
}
#endif

static void flip_word(char *host, const char *flips)
{
    const uint64_t top_bits = 0x8080808080808080U;
    uint64_t flip, word;
    memcpy(&flip, flips, sizeof flip);
    /* The top bit of each byte that is not zero. */
    uint64_t changed = le64toh((((flip & ~top_bits) + ~top_bits) | flip) & top_bits);
    if (changed == top_bits) {
        memcpy(&word, host, sizeof word);
        word ^= flip;
        memcpy(host, &word, sizeof word);
        return;
    }
    for (; changed; changed &= changed - 1) {
        int byte = __builtin_ctzll(changed) / 8;
        host[byte] = (char)(host[byte] ^ flips[byte]);
    }
}

void gpcc_apply_flips(char *host, const char *flips, size_t size)
{
    size_t done = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw"))
        done = flip_vectors(host, flips, size);
#endif
    for (; size - done >= sizeof(uint64_t); done += sizeof(uint64_t))
        flip_word(host + done, flips + done);
    for (; done < size; done++)
        if (flips[done])
            host[done] = (char)(host[done] ^ flips[done]);
}

void gpcc_copy_past_cache(char *to, const char *from, size_t size)
{
    size_t done = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        done = stream_lines(to, from, size);
#endif
    memcpy(to + done, from + done, size - done);
}

void gpcc_copy_carefully(char *to, const char *from, size_t size)
{
    for (size_t done = 0; done < size;) {
        const struct iovec target = {to + done, size - done}, source = {(char *)from + done, size - done};
        ssize_t copied = process_vm_readv(getpid(), &target, 1, &source, 1, 0);
        if (copied < 0 && errno != EFAULT) {
            /* Some containers forbid the call. */
            memcpy(to + done, from + done, size - done);
            return;
        }
        done += copied > 0 ? (size_t)copied : PAGE_BYTES - (uintptr_t)(from + done) % PAGE_BYTES;
    }
}
