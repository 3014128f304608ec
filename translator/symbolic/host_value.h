/* Invariant polynomials and conditions as expressions over the variables of their parameters. */
#ifndef GPCC_SYMBOLIC_HOST_VALUE_H
#define GPCC_SYMBOLIC_HOST_VALUE_H

#include "symbolic/symbol.h"

Expr *host_long(Polynomial polynomial);
/* For a type that is no integer or pointer, the polynomial is one parameter. */
Expr *host_value(Polynomial polynomial, const Type *type);
Expr *host_condition(const Condition *condition);
/* '/' or '%' that cannot trap: the host evaluates it even where the loop would not have. */
Expr *safe_division(Operator op, Expr *dividend, Expr *divisor);
/* An integer as a polynomial: a constant, a parameter that it names, or a new parameter. */
Polynomial as_polynomial(SymbolTable *table, Expr *value);
/* Gives each product of parameters a parameter of its own, since isl is linear. */
Polynomial linearize(Polynomial polynomial);

#endif
