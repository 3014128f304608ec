/* Finding what a mistyped word was meant to be. */
#ifndef GPCC_SUPPORT_SPELLING_H
#define GPCC_SUPPORT_SPELLING_H

#include "support/list.h"

/* The candidate (of char *) that the fewest typing slips lead to, or NULL if none is close. */
const char *nearest_spelling(const char *word, const List *candidates);

#endif
