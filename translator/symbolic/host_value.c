#include "symbolic/host_value.h"

#include <limits.h>

#include "ir/build.h"
#include "ir/walk.h"

static Expr *host_term(const Term *term, long coefficient)
{
    Expr *product = coefficient == 1 && term->degree > 0 ? NULL : new_long(coefficient);
    for (int i = term->degree - 1; i >= 0; i--) {
        Expr *factor = new_convert(new_reference(term->factors[i]->variable), long_type());
        product = product ? new_binary(OP_MULTIPLY, product, factor) : factor;
    }
    return product;
}

Expr *host_long(Polynomial polynomial)
{
    Expr *sum = NULL;
    for (int i = 0; i < polynomial.count; i++) {
        const Term *term = &polynomial.terms[i];
        if (!sum)
            sum = host_term(term, term->coefficient);
        else if (term->coefficient < 0 && term->coefficient != LONG_MIN)
            sum = new_binary(OP_SUBTRACT, sum, host_term(term, -term->coefficient));
        else
            sum = new_binary(OP_ADD, sum, host_term(term, term->coefficient));
    }
    return sum ? sum : new_long(0);
}

Expr *host_value(Polynomial polynomial, const Type *type)
{
    const Symbol *symbol = as_symbol(polynomial);
    if (symbol && symbol->variable->type == type)
        return new_reference(symbol->variable);
    if (is_constant(polynomial) && is_integer(type))
        return new_integer(type, constant_term(polynomial));
    return new_convert(host_long(polynomial), type);
}

Expr *host_condition(const Condition *condition)
{
    static const Operator operators[] = {
        [CONDITION_NOT_NEGATIVE] = OP_GREATER_EQUAL,
        [CONDITION_ZERO] = OP_EQUAL,
        [CONDITION_NOT_ZERO] = OP_NOT_EQUAL,
        [CONDITION_BOTH] = OP_AND,
        [CONDITION_EITHER] = OP_OR,
    };
    if (condition == always() || condition == never())
        return new_integer(int_type(), condition == always());
    const Operator op = operators[condition->kind];
    if (condition->left)
        return new_binary(op, host_condition(condition->left), host_condition(condition->right));
    return new_binary(op, host_long(condition->polynomial), new_long(0));
}

Expr *safe_division(Operator op, Expr *dividend, Expr *divisor)
{
    const Type *type = dividend->type;
    if (divisor->kind == EXPR_INTEGER && divisor->integer > 0)
        return new_binary(op, dividend, divisor);
    Expr *result = new_binary(op, dividend, divisor);
    /* The lowest number over -1 traps too. Narrower numbers that were widened are never that low. */
    const bool may_be_lowest = dividend->kind == EXPR_CONVERT
                                   ? dividend->operands[0]->type->size >= type->size
                                   : dividend->kind != EXPR_INTEGER;
    if (type->is_signed && may_be_lowest) {
        Expr *negated =
            new_unary(OP_NEGATE, new_convert(copy_expr(dividend, NULL), integer_type(type->size, false)));
        result = new_conditional(new_binary(OP_EQUAL, copy_expr(divisor, NULL), new_integer(type, -1)),
                                 op == OP_DIVIDE ? new_convert(negated, type) : new_integer(type, 0), result);
    }
    return new_conditional(copy_expr(divisor, NULL), result, new_integer(type, 0));
}

Polynomial as_polynomial(SymbolTable *table, Expr *value)
{
    if (value->kind == EXPR_INTEGER)
        return constant(value->integer);
    /* Only a conversion to 64 bits leaves the number as it is. */
    const bool keeps_number = value->kind == EXPR_CONVERT && value->type->size == (long)sizeof(long);
    const Expr *inner = keeps_number ? value->operands[0] : value;
    if (inner->kind == EXPR_VARIABLE && is_integer(inner->type))
        return of_symbol(parameter_of(inner->variable));
    return of_symbol(computed_parameter(table, value));
}

Polynomial linearize(Polynomial polynomial)
{
    Polynomial result = {0};
    for (int i = 0; i < polynomial.count; i++) {
        const Term *term = &polynomial.terms[i];
        if (term->degree <= 1)
            result = add(result, of_term(*term));
        else
            result =
                add(result, scale(of_symbol(computed_parameter(table_of(polynomial), host_term(term, 1))),
                                  term->coefficient));
    }
    return result;
}
