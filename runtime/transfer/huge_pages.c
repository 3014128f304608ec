/* A download into untouched memory spends most of its time on page faults. Huge pages need far fewer. */
#include "transfer.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* A smaller range may hold no whole huge page. */
    MIN_ADVISED = 4 << 20,
    SAMPLES = 4
};

static bool looks_untouched(char *pages, size_t page_count, size_t page_size)
{
    for (size_t sample = 1; sample <= SAMPLES; sample++) {
        unsigned char state = 0;
        char *page = pages + page_count * sample / (SAMPLES + 1) * page_size;
        if (mincore(page, page_size, &state) == 0 && !(state & 1))
            return true;
    }
    return false;
}

bool gpcc_expect_download(void *host, size_t size)
{
    if (size < MIN_ADVISED)
        return false;
    /* Advice splits a mapping where it begins and ends. Rounding outwards keeps an array's own whole. */
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t lead = (uintptr_t)host % page_size;
    char *pages = (char *)host - lead;
    size_t page_count = (lead + size + page_size - 1) / page_size;
    if (!looks_untouched(pages, page_count, page_size))
        return false;
    madvise(pages, page_count * page_size, MADV_HUGEPAGE);
    return true;
}
