/* What every sample needs beside its loops: checked arguments, checked allocation and a clock. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The whole number at argv[position], or `fallback` when the command line is shorter. */
static inline long number_argument(int argc, char **argv, int position, const char *name, long fallback,
                                   long least, long most)
{
    if (position >= argc)
        return fallback;
    char *end;
    long value = strtol(argv[position], &end, 10);
    if (end == argv[position] || *end || value < least || value > most) {
        fprintf(stderr, "%s: %s must be a whole number from %ld to %ld, not '%s'\n", argv[0], name, least,
                most, argv[position]);
        exit(2);
    }
    return value;
}

/* A zeroed array; the program ends if there is no room for it. */
static inline void *allocate(size_t count, size_t size)
{
    void *array = calloc(count, size);
    if (!array) {
        fprintf(stderr, "out of memory for %zu elements of %zu bytes\n", count, size);
        exit(1);
    }
    return array;
}

static inline double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

/* Times go to stderr, so that stdout can be compared between builds. */
static inline void report_time(double start)
{
    fprintf(stderr, "time: %.3f s\n", seconds() - start);
}

#endif
