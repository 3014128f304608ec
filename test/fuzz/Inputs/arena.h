/* The fuzzers' arena. It gives each object a block of its own, for the sanitizer to guard. */
#include "support/arena.h"

/* Called after each input. */
void empty_arena(void);
