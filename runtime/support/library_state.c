/* State of the C library that kernels need. */
#include "gpcc/runtime.h"

#include <ctype.h>
#include <stdlib.h>

/* The library does not tell what lcong48 has set, but one step from a known state does. */
static unsigned long step_from(unsigned short seed)
{
    unsigned short state[3] = {seed};
    (void)nrand48(state);
    return (unsigned long)state[2] << 32 | (unsigned long)state[1] << 16 | state[0];
}

unsigned long gpcc_rand48_multiplier(void)
{
    return step_from(1) - step_from(0);
}

unsigned long gpcc_rand48_addend(void)
{
    return step_from(0);
}

const unsigned short *gpcc_character_classes(void)
{
    return *__ctype_b_loc();
}

const int *gpcc_upper_case(void)
{
    return *__ctype_toupper_loc();
}

const int *gpcc_lower_case(void)
{
    return *__ctype_tolower_loc();
}
