#include "support/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((format(printf, 3, 0))) static void say(const struct gpcc_site *site, const char *severity,
                                                      const char *format, va_list arguments)
{
    /* One write, so that the lines of several threads or ranks do not mix. */
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    if (site)
        fprintf(stderr, "%s:%ld: %s: %s\n", site->file, site->line, severity, text);
    else
        fprintf(stderr, "gpcc: %s: %s\n", severity, text);
}

void gpcc_warn(const struct gpcc_site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(site, "warning", format, arguments);
    va_end(arguments);
}

void gpcc_fatal(const struct gpcc_site *site, const char *format, ...)
{
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    say(site, "error", format, arguments);
    va_end(arguments);
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

void gpcc_out_of_memory(void)
{
    gpcc_fatal(NULL, "out of host memory");
}

void *gpcc_allocate(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        gpcc_out_of_memory();
    return memory;
}

void *gpcc_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    size_t doubled = *capacity < 2 ? 4 : 2 * *capacity;
    *capacity = count > doubled ? count : doubled;
    items = reallocarray(items, *capacity, item_size);
    if (!items)
        gpcc_out_of_memory();
    return items;
}
