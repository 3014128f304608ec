/* Where gcc and clang give bit-fields different types. gcc computes with one that is wider than int in
   just its own bits, and promotes 'field++' and '({ field; })' as it does the field. Once a function has
   any of these, the types of its integer arithmetic are worked out again here. */
#include <limits.h>

#include "frontend/lowering.h"

enum {
    INT_BITS = sizeof(int) * CHAR_BIT,
    LONG_BITS = sizeof(long) * CHAR_BIT
};

static Precision common_precision(Precision left, Precision right)
{
    if (left.bits != right.bits)
        return left.bits > right.bits ? left : right;
    return (Precision){left.bits, left.is_signed && right.is_signed};
}

/* Of an integer expression after promotion, as gcc sees it. */
static Precision precision_of(Lowering *lowering, CXCursor cursor)
{
    cursor = as_written(cursor);
    const Cursors operands = children_of(cursor);
    const enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(cursor);
    const enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(cursor);
    const bool gives_truth = (binary >= CXBinaryOperator_LT && binary <= CXBinaryOperator_NE) ||
                             binary == CXBinaryOperator_LAnd || binary == CXBinaryOperator_LOr ||
                             unary == CXUnaryOperator_LNot;
    if (gives_truth)
        return (Precision){INT_BITS, true};
    if (cursor.kind == CXCursor_StmtExpr)
        return precision_of(lowering, operands.items[0]);
    if (binary == CXBinaryOperator_Comma || (cursor.kind == CXCursor_CompoundStmt && operands.count > 0))
        return precision_of(lowering, operands.items[operands.count - 1]);
    if (cursor.kind == CXCursor_ConditionalOperator)
        return common_precision(precision_of(lowering, operands.items[1]),
                                precision_of(lowering, operands.items[2]));
    if ((unary && unary != CXUnaryOperator_Deref) || binary == CXBinaryOperator_Shl ||
        binary == CXBinaryOperator_Shr || binary >= CXBinaryOperator_Assign)
        return precision_of(lowering, operands.items[0]);
    if (binary && is_integer(type_of_value(lowering, operands.items[0])))
        return common_precision(precision_of(lowering, operands.items[0]),
                                precision_of(lowering, operands.items[1]));

    const Type *type = type_of_value(lowering, cursor);
    const CXCursor field = cursor.kind == CXCursor_MemberRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    const int bits =
        clang_Cursor_isBitField(field) ? clang_getFieldDeclBitWidth(field) : (int)type->size * CHAR_BIT;
    return bits < INT_BITS ? (Precision){INT_BITS, true} : (Precision){bits, type->is_signed};
}

void note_bit_field(Lowering *lowering, const Expr *expr, bool is_promoted_late)
{
    while (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE || expr->kind == EXPR_COMMA)
        expr = expr->operands[expr->kind == EXPR_COMMA];
    if (expr->kind == EXPR_MEMBER && expr->field->bit_width > (is_promoted_late ? 0 : INT_BITS))
        lowering->scope.has_odd_field = true;
}

Precision precision_between(Lowering *lowering, const Type *type, CXCursor left, CXCursor right)
{
    if (!lowering->scope.has_odd_field || type->kind != TYPE_INTEGER)
        return (Precision){0};
    return common_precision(precision_of(lowering, left), precision_of(lowering, right));
}

Expr *with_precision(Expr *value, Precision precision)
{
    if (precision.bits == 0 || precision.bits > LONG_BITS)
        return value;
    const Type *type =
        integer_type(precision.bits == INT_BITS ? sizeof(int) : sizeof(long), precision.is_signed);
    value = convert_to(value, type);
    const bool fits = value->kind == EXPR_MEMBER && value->field->bit_width > 0 &&
                      value->field->bit_width <= precision.bits;
    if (precision.is_signed || precision.bits == type->size * CHAR_BIT || fits)
        return value;
    return fold(new_binary(OP_BIT_AND, value, new_integer(type, (long)((1UL << precision.bits) - 1))));
}
