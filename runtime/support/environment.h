/* The calling thread's floating-point environment, as far as a GPU cannot follow it. */
#ifndef GPCC_SUPPORT_ENVIRONMENT_H
#define GPCC_SUPPORT_ENVIRONMENT_H

#include <fenv.h>
#include <stdbool.h>

/* Whether the program, or the shared library that holds this runtime, can look at the exception flags. */
bool gpcc_program_tests_exceptions(void);
/* In place of fetestexcept, which the runtime must not name: that is how the program is known to. */
int gpcc_raised_exceptions(void);

#ifdef __x86_64__
/* <fenv.h> asks the x87 unit, and so misses what the program sets with SSE's own macros. */
#include <xmmintrin.h>

static inline bool gpcc_rounds_to_nearest(void)
{
    return _MM_GET_ROUNDING_MODE() == _MM_ROUND_NEAREST;
}

static inline bool gpcc_has_traps(void)
{
    return _MM_GET_EXCEPTION_MASK() != _MM_MASK_MASK;
}
#else
static inline bool gpcc_rounds_to_nearest(void)
{
    return fegetround() == FE_TONEAREST;
}

static inline bool gpcc_has_traps(void)
{
    return fegetexcept() > 0;
}
#endif

#endif
