// A pointer that leads to a marked loop at one time leads to unknown code at another.
// RUN: %agree %s
#include "Inputs/field.h"

static size_t step_once(const char *bytes)
{
    advance((double *)bytes);
    return 0;
}

int main(void)
{
    size_t (*const stages[])(const char *) = {step_once, step_once, strlen};
    double *field = calloc(N + 1, sizeof *field); /* the last ends the string */
    for (int step = 0; step < 12 * STEPS; step++) {
        size_t length;
        length = stages[step % 3]((const char *)field);
        printf("%zu\n", length);
    }
    free(field);
}
