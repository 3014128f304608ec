/* Calls that the runtime can handle better than a summary would: large copies, and calls through pointers. */
#ifndef GPCC_RESIDENCY_SPECIAL_CALLS_H
#define GPCC_RESIDENCY_SPECIAL_CALLS_H

#include "residency/exposure.h"

/* The call after which the expression touches nothing that may be on the device; or NULL. */
const Expr *sole_call(const Exposure *exposure, const Expr *expr);
/* Whether it is a 'memcpy', 'memmove' or 'memset' that may be large, and that the device may carry out. */
bool is_bulk_call(const Exposure *exposure, const Expr *call);
/* The call of a FUNCTION_INDIRECT function, if the expression is a call through a pointer; else NULL. */
const Expr *indirect_call_in(const Expr *expr);
/* Whether only the runtime can tell if its code is instrumented: it is in another file, or behind a pointer.
 */
bool is_tested_callee(const Function *function);
/* Of Function: this unit's to which the call may lead, if it is of a FUNCTION_INDIRECT function. */
List targets_of_call(const Expr *call);

#endif
