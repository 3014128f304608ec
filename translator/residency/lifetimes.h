/* Stack memory must leave the device when it dies. A guard, a variable with a 'cleanup' function, sees to
   that; but a jump that skips a guard's initializer leaves it garbage. */
#ifndef GPCC_RESIDENCY_LIFETIMES_H
#define GPCC_RESIDENCY_LIFETIMES_H

#include "residency/exposure.h"

/* Whether a jump may come to the rest of the block without passing the declaration. */
bool may_be_skipped(const Function *function, const Stmt *block, const Stmt *declaration);
/* Of Expr: the compound literals that die with this statement, and whose address may go anywhere. */
List literals_dying_with(const Stmt *statement);

typedef struct {
    Location location;
    const char *what, *cure; /* NULL if all is well */
} Unguarded;

/* Stack memory of the function that may come to the device, and that no guard can cover. */
Unguarded find_unguarded(const Exposure *exposure, const Function *function);

#endif
