#include <stdio.h>
#include <string.h>

#define FILL(array, seed) fill((double *)(array), sizeof(array) / sizeof(double), seed)
#define SHOW(array) show(#array, array, sizeof(array))

static void fill(double *values, long count, int seed)
{
    for (long at = 0; at < count; at++)
        values[at] = (1 + (at * 7 + at / 5 + seed) % 23) / 31.0;
}

/* Any bit that differs shows. */
static void show(const char *name, const void *array, size_t size)
{
    unsigned long hash = 0;
    for (size_t at = 0; at < size; at += 4) {
        unsigned word;
        memcpy(&word, (const char *)array + at, 4);
        hash = hash * 1000003 + word;
    }
    printf("%s %lx\n", name, hash);
}
