/* gcc computes with a bit-field that is wider than int in just the field's own bits, where clang uses
   the declared type. Such arithmetic is done in a long here, and cut to gcc's width. */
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
    const Type *type = type_of_value(lowering, cursor);
    const Cursors operands = children_of(cursor);
    const enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(cursor);
    const enum CXBinaryOperatorKind binary = clang_getCursorBinaryOperatorKind(cursor);
    int bits = (int)type->size * CHAR_BIT;
    if (cursor.kind == CXCursor_MemberRefExpr && clang_Cursor_isBitField(clang_getCursorReferenced(cursor)))
        bits = clang_getFieldDeclBitWidth(clang_getCursorReferenced(cursor));
    if (bits != LONG_BITS)
        return bits < INT_BITS ? (Precision){INT_BITS, true} : (Precision){bits, type->is_signed};

    if (cursor.kind == CXCursor_ConditionalOperator)
        return common_precision(precision_of(lowering, operands.items[1]),
                                precision_of(lowering, operands.items[2]));
    if (binary == CXBinaryOperator_Comma)
        return precision_of(lowering, operands.items[1]);
    if ((unary && unary != CXUnaryOperator_Deref) || binary == CXBinaryOperator_Shl ||
        binary == CXBinaryOperator_Shr || binary >= CXBinaryOperator_Assign)
        return precision_of(lowering, operands.items[0]);
    if (binary && is_integer(type_of_value(lowering, operands.items[0])))
        return common_precision(precision_of(lowering, operands.items[0]),
                                precision_of(lowering, operands.items[1]));
    return (Precision){bits, type->is_signed};
}

Precision precision_between(Lowering *lowering, const Type *type, CXCursor left, CXCursor right)
{
    if (!lowering->scope.has_wide_field || type->kind != TYPE_INTEGER || type->size != sizeof(long))
        return (Precision){0};
    return common_precision(precision_of(lowering, left), precision_of(lowering, right));
}

Expr *with_precision(Expr *value, Precision precision)
{
    if (precision.bits <= INT_BITS || precision.bits > LONG_BITS)
        return value;
    const Type *type = integer_type(sizeof(long), precision.is_signed);
    value = convert_to(value, type);
    const bool fits = value->kind == EXPR_MEMBER && value->field->bit_width > 0 &&
                      value->field->bit_width <= precision.bits;
    if (precision.is_signed || precision.bits == LONG_BITS || fits)
        return value;
    return fold(new_binary(OP_BIT_AND, value, new_integer(type, (long)((1UL << precision.bits) - 1))));
}
