/* What a launch function calls once gpcc_offload has returned. */
#include "support/message.h"
#include "verify/verify.h"

#include <stdatomic.h>
#include <string.h>

void gpcc_leave_value(struct gpcc_site *site, const char *name, void *address, const void *value, long size,
                      long element_kind, long element_size)
{
    if (gpcc_verifying) {
        for (long at = 0; at < size; at += element_size)
            gpcc_expect_value(site, name, (char *)address + at, (const char *)value + at, element_kind,
                              element_size);
        return;
    }
    gpcc_touch_bytes(site, address, size, GPCC_WRITE);
    memcpy(address, value, (size_t)size);
}

int gpcc_unfinished(const char *file, int line)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const struct gpcc_site site = {.format = GPCC_FORMAT, .file = file, .function = "", .line = line};
    if (!atomic_flag_test_and_set(&has_warned))
        gpcc_warn(
            &site,
            "this loop runs on the host, since its kernel was not made when the program was linked" NOTE
            "it calls functions of other files; link with gpcc, and without -fgp-fallback to see any error");
    gpcc_escape(NULL, NULL, 0);
    return 0;
}
