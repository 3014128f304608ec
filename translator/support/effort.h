/* Bounds the time and memory of a step, wherever it spends them: in our passes, in isl or in libclang.

   None of those can be unwound. So when a step passes a bound, the process starts afresh, goes the same way
   without repeating its messages, and this time declines that step. */
#ifndef GPCC_SUPPORT_EFFORT_H
#define GPCC_SUPPORT_EFFORT_H

#include <stdbool.h>

/* Until this is called, steps are unbounded. 'argv' is how the process was started. */
void limit_effort(char **argv);

/* A step of size 1 is the analysis of one loop. Returns false if the step is known to pass its bounds. */
bool begin_step(double size);
void end_step(void);
/* The bounds of the step that was declined last, as in "10 s or 1024 MiB". */
const char *step_bounds(void);

#endif
