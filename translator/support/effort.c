#include "support/effort.h"

#include <math.h>
#include <stdlib.h>

#include "support/arena.h"
#include "support/diagnostic.h"
#include "support/list.h"

enum {
    UNITS_PER_LOOP = 1 << 30, /* so at most 1 GiB, and some seconds */
    COMPARISONS_PER_UNIT = 4,
    LARGEST_FACTOR = 1000000
};

static double factor = 1;
static double reported, start, allowance = INFINITY;

static double work_so_far(void)
{
    return (double)arena_bytes() + (double)list_comparisons() / COMPARISONS_PER_UNIT + reported;
}

void read_effort_factor(void)
{
    const char *text = getenv("GPCC_EFFORT");
    if (!text || !*text)
        return;
    char *rest;
    factor = strtod(text, &rest);
    if (*rest || !(factor > 0 && factor <= LARGEST_FACTOR)) {
        error((Location){0}, "GPCC_EFFORT is '%s', but must be a positive number, such as 4", text);
        exit(EXIT_FAILURE);
    }
}

void begin_budget(double size)
{
    start = work_so_far();
    allowance = factor * size * UNITS_PER_LOOP;
}

void end_budget(void)
{
    allowance = INFINITY;
}

void spend_effort(long units)
{
    reported += (double)units;
}

Effort effort_left(void)
{
    const double spent = work_so_far() - start;
    return spent > allowance ? EFFORT_SPENT : spent > allowance / 2 ? EFFORT_COARSE : EFFORT_FULL;
}
