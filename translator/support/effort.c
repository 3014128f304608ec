#include "support/effort.h"

#include <math.h>
#include <stdlib.h>

#include "support/arena.h"
#include "support/diagnostic.h"
#include "support/list.h"

/* Some ten seconds on a current core, or 1.3 GiB. The largest loops of the NAS benchmark BT take a fifth. */
#define UNITS_PER_LOOP 0x1p32

enum {
    UNITS_PER_BYTE = 3,
    COMPARISONS_PER_UNIT = 4,
    LARGEST_FACTOR = 1000000
};

static double factor = 1;
static double reported, start, allowance = INFINITY;

static double work_so_far(void)
{
    return UNITS_PER_BYTE * (double)arena_bytes() + (double)list_comparisons() / COMPARISONS_PER_UNIT +
           reported;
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
