/* What the runtime says on standard error, and host memory that never fails. */
#ifndef GPCC_SUPPORT_MESSAGE_H
#define GPCC_SUPPORT_MESSAGE_H

#include <gpcc/runtime.h>
#include <stddef.h>

/* 'site' may be null. A message may go on with lines that start with NOTE. */
#define NOTE "\ngpcc: note: "
void gpcc_warn(const struct gpcc_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Ends the program with status 1. No exit handler runs, since host memory may be stale. */
_Noreturn void gpcc_fatal(const struct gpcc_site *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Zeroed. */
void *gpcc_allocate(size_t size);
/* Makes room for 'count' items in a growing array, and returns the array. */
void *gpcc_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

/* Appends to a struct with the members 'items', 'count' and 'capacity'. */
#define APPEND(list, ...)                                                                                    \
    do {                                                                                                     \
        if ((list)->count == (list)->capacity)                                                               \
            (list)->items =                                                                                  \
                gpcc_reserve((list)->items, &(list)->capacity, (list)->count + 1, sizeof *(list)->items);    \
        (list)->items[(list)->count] = (__VA_ARGS__);                                                        \
        (list)->count++;                                                                                     \
    } while (0)

#endif
