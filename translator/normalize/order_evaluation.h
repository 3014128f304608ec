/* C leaves the order of operands open, and programs come to rely on the one that gcc takes. */
#ifndef GPCC_NORMALIZE_ORDER_EVALUATION_H
#define GPCC_NORMALIZE_ORDER_EVALUATION_H

#include "ir/ir.h"

/* Where one operand's side effect may meet another operand, as in 'f(next(&s), next(&s))', puts the
   operands into temporaries, declared in an EXPR_BLOCK, in gcc's order on x86-64. All other code stays
   as it is. Looks into callees to learn their effects, but does not change them. */
void order_evaluation(Function *function);

#endif
