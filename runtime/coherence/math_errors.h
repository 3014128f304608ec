/* errno, as the math calls of kernels would have left it.

   The host does not wait for a kernel, so their errors are collected only before code that may use errno.
   Until then errno holds zero, which no library function ever stores. Any other value found there is
   therefore later than the errors of all launches so far. */
#ifndef GPCC_COHERENCE_MATH_ERRORS_H
#define GPCC_COHERENCE_MATH_ERRORS_H

#include "coherence/context.h"

/* Before a run with GPCC_SETS_ERRNO. Fails for lack of memory. */
bool gpcc_prepare_math_errors(DeviceContext *context, struct gpcc_status *status);
/* Before and after each of its launches that has that flag. */
void gpcc_take_error_turn(const DeviceContext *context, struct gpcc_status *status);
void gpcc_count_error_turn(DeviceContext *context);
/* Waits if need be, and brings the program's errno up to date. */
void gpcc_collect_math_errors(DeviceContext *context);

#endif
