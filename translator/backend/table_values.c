/* Works out the arithmetic that is left in a constant table. CUDA runs no code to fill one, and its
   complex operators are functions. */
#include <complex.h>
#include <math.h>

#include "backend/printer.h"
#include "ir/build.h"

static bool is_floating(const Type *type)
{
    return type->kind == TYPE_REAL || type->kind == TYPE_COMPLEX;
}

/* For a real or complex constant. False for anything else. */
static bool read_number(const Expr *constant, double complex *number)
{
    if (constant->kind == EXPR_REAL) {
        *number = constant->real;
        return true;
    }
    if (constant->kind != EXPR_AGGREGATE || constant->type->kind != TYPE_COMPLEX)
        return false;
    double parts[2] = {0, 0};
    for (int i = 0; i < constant->operand_count; i++) {
        const Expr *part = constant->operands[i];
        if (part && part->kind != EXPR_REAL)
            return false;
        parts[i] = part ? part->real : 0;
    }
    *number = __builtin_complex(parts[0], parts[1]);
    return true;
}

static Expr *new_number(const Type *type, double complex number)
{
    if (type->kind == TYPE_REAL)
        return new_real(type, creal(number));
    return new_expr(EXPR_AGGREGATE, type, 2, new_real(type->element, creal(number)),
                    new_real(type->element, cimag(number)));
}

/* A real operand stays real, which keeps the signs of zeros. gcc rounds a product or a quotient of
   complex constants only once, and the wider type comes close to that. */
static double complex combine(const Expr *binary, double complex left, double complex right)
{
    const bool left_is_real = binary->operands[0]->type->kind == TYPE_REAL;
    const bool right_is_real = binary->operands[1]->type->kind == TYPE_REAL;
    switch (binary->op) {
    case OP_ADD:
        return left_is_real ? creal(left) + right : right_is_real ? left + creal(right) : left + right;
    case OP_SUBTRACT:
        return left_is_real ? creal(left) - right : left - right;
    case OP_MULTIPLY:
        if (left_is_real || right_is_real)
            return left_is_real ? creal(left) * right : left * creal(right);
        return (double complex)((long double complex)left * right);
    default:
        return right_is_real ? left / creal(right) : (double complex)((long double complex)left / right);
    }
}

static const Expr *evaluated(const Expr *expr)
{
    double complex left, right;
    if (!is_floating(expr->type) || expr->operand_count == 0 || expr->kind == EXPR_AGGREGATE ||
        !read_number(expr->operands[0], &left))
        return folded(expr);
    if (expr->kind == EXPR_CONVERT)
        return new_number(expr->type, left);
    if (expr->kind == EXPR_UNARY)
        return new_number(expr->type, expr->op == OP_NEGATE ? -left : conj(left));
    if (expr->kind != EXPR_BINARY || !read_number(expr->operands[1], &right))
        return expr;
    const double complex result = combine(expr, left, right);
    /* gcc's '0.0 / 0.0' in a table has no sign, unlike the processor's. */
    return new_number(expr->type, expr->type->kind == TYPE_REAL && isnan(creal(result)) ? NAN : result);
}

static void evaluate_in_place(Expr *expr)
{
    for (int i = 0; i < expr->operand_count; i++)
        if (expr->operands[i])
            evaluate_in_place(expr->operands[i]);
    const Expr *operand = expr->kind == EXPR_CONVERT ? expr->operands[0] : NULL;
    if (operand && operand->kind == EXPR_INTEGER && expr->type->kind == TYPE_COMPLEX)
        expr->operands[0] = (Expr *)folded(new_convert(expr->operands[0], expr->type->element));
    *expr = *evaluated(expr);
}

const Expr *table_value(const Expr *initializer)
{
    Expr *value = copy_expr(initializer, NULL);
    evaluate_in_place(value);
    return value;
}
