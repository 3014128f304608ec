/* Expressions and types for messages, spelled about as the user wrote them. */
#include "ir/describe.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "ir/build.h"
#include "ir/phrase.h"
#include "ir/walk.h"

static Phrase phrase(const Expr *expr);

bool is_anonymous_field(const Field *field)
{
    return strncmp(field->name, ANONYMOUS_FIELD_PREFIX, strlen(ANONYMOUS_FIELD_PREFIX)) == 0;
}

const char *describe_number(const Expr *constant)
{
    if (constant->kind == EXPR_INTEGER)
        return constant->type->is_signed ? format("%ld", constant->integer)
                                         : format("%lu", (unsigned long)constant->integer);
    const bool is_float = constant->type->size == sizeof(float);
    const char *text = "";
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        text = format("%.*g", digits, constant->real);
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == constant->real)
            break;
    }
    return strpbrk(text, ".en") ? text : format("%s.0", text);
}

static const char *operand_text(const Expr *expr, Binding least)
{
    return bound(phrase(expr), least);
}

static Phrase call_phrase(const char *name, const Expr *expr)
{
    List arguments = {0};
    for (int i = 0; i < expr->operand_count; i++)
        list_append(&arguments, operand_text(expr->operands[i], BINDS_ASSIGNMENT));
    return (Phrase){format("%s(%s)", name, join(&arguments, ", ")), BINDS_POSTFIX};
}

static Phrase binary_phrase(const Expr *expr, Operator op)
{
    if (op == OP_MINIMUM || op == OP_MAXIMUM)
        return call_phrase(operator_spelling(op), expr);
    const Binding binding = binding_of(op);
    return (Phrase){format("%s %s %s", operand_text(expr->operands[0], binding), operator_spelling(op),
                           operand_text(expr->operands[1], binding + 1)),
                    binding};
}

/* The subscript of a flattened variable-length array without its pitch, or NULL if it has none. */
static const Expr *row_number(const Expr *elements)
{
    const Expr *row = NULL;
    while (elements->kind == EXPR_BINARY && elements->op == OP_MULTIPLY) {
        const Expr *factor = elements->operands[1];
        elements = elements->operands[0];
        if (factor->kind == EXPR_VARIABLE && factor->variable->spelling)
            row = elements;
        else if (factor->kind != EXPR_INTEGER || factor->span.end != 0)
            break;
    }
    return row;
}

static const char *subscripted(const Expr *offset)
{
    const Expr *base = offset->operands[0];
    const Expr *row = row_number(offset->operands[1]);
    const bool base_is_row = base->kind == EXPR_OFFSET && base->op == OP_ADD && row_number(base->operands[1]);
    return format("%s[%s]", base_is_row ? subscripted(base) : operand_text(base, BINDS_POSTFIX),
                  phrase(row ? row : offset->operands[1]).text);
}

static Phrase dereference_phrase(const Expr *pointer)
{
    while (pointer->kind == EXPR_INTRINSIC && pointer->operand_count > 0)
        pointer = pointer->operands[0];
    if (pointer->kind == EXPR_OFFSET && pointer->op == OP_ADD)
        return (Phrase){subscripted(pointer), BINDS_POSTFIX};
    return (Phrase){format("*%s", operand_text(pointer, BINDS_PREFIX)), BINDS_PREFIX};
}

static Phrase member_phrase(const Expr *expr)
{
    const Expr *record = expr->operands[0];
    while (record->kind == EXPR_MEMBER && is_anonymous_field(record->field))
        record = record->operands[0];
    if (is_anonymous_field(expr->field))
        return phrase(record);
    const bool is_arrow = record->kind == EXPR_DEREFERENCE && record->operands[0]->kind != EXPR_OFFSET;
    return (Phrase){format("%s%s%s", operand_text(is_arrow ? record->operands[0] : record, BINDS_POSTFIX),
                           is_arrow ? "->" : ".", expr->field->name),
                    BINDS_POSTFIX};
}

static Phrase assignment_phrase(const Expr *expr)
{
    const char *target = operand_text(expr->operands[0], BINDS_PREFIX);
    const char *op = operator_spelling(expr->op);
    if (expr->is_postfix)
        return (Phrase){format("%s%s%s", operand_text(expr->operands[0], BINDS_POSTFIX), op, op),
                        BINDS_POSTFIX};
    return (Phrase){format("%s %s= %s", target, op, operand_text(expr->operands[1], BINDS_ASSIGNMENT)),
                    BINDS_ASSIGNMENT};
}

static Phrase prefix_phrase(const char *prefix, const Expr *expr)
{
    return (Phrase){format("%s%s", prefix, operand_text(expr->operands[0], BINDS_PREFIX)), BINDS_PREFIX};
}

static Phrase phrase(const Expr *expr)
{
    expr = without_conversions(expr);
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
        return (Phrase){expr->type->kind == TYPE_POINTER ? "NULL" : describe_number(expr), BINDS_PREFIX};
    case EXPR_STRING:
        return (Phrase){quote(expr->bytes, strnlen(expr->bytes, (size_t)expr->type->size)), BINDS_POSTFIX};
    case EXPR_VARIABLE:
        return (Phrase){expr->variable->name, BINDS_POSTFIX};
    case EXPR_DEREFERENCE:
        return dereference_phrase(expr->operands[0]);
    case EXPR_MEMBER:
        return member_phrase(expr);
    case EXPR_PART:
        return call_phrase(expr->integer ? "cimag" : "creal", expr);
    case EXPR_LITERAL:
    case EXPR_AGGREGATE:
        return (Phrase){format("(%s){...}", describe_type(expr->type)), BINDS_POSTFIX};
    case EXPR_ADDRESS:
        return prefix_phrase("&", expr);
    case EXPR_DECAY:
    case EXPR_CONVERT:
        return phrase(expr->operands[0]);
    case EXPR_UNARY:
        return prefix_phrase(operator_spelling(expr->op), expr);
    case EXPR_BINARY:
    case EXPR_OFFSET:
        return binary_phrase(expr, expr->op);
    case EXPR_DIFFERENCE:
        return binary_phrase(expr, OP_SUBTRACT);
    case EXPR_CONDITIONAL:
        return (Phrase){format("%s ? %s : %s", operand_text(expr->operands[0], BINDS_OR),
                               phrase(expr->operands[1]).text,
                               operand_text(expr->operands[2], BINDS_CONDITIONAL)),
                        BINDS_CONDITIONAL};
    case EXPR_COMMA:
        return (Phrase){format("%s, %s", phrase(expr->operands[0]).text, phrase(expr->operands[1]).text),
                        BINDS_COMMA};
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
        return assignment_phrase(expr);
    case EXPR_CALL:
        return call_phrase(expr->function->name, expr);
    case EXPR_BLOCK:
        return (Phrase){"({...})", BINDS_POSTFIX};
    case EXPR_INTRINSIC:
    case EXPR_UNSUPPORTED:
        break;
    }
    return (Phrase){"...", BINDS_POSTFIX};
}

const char *describe_expr(const Expr *expr)
{
    return phrase(expr).text;
}

static const char *integer_name(const Type *type)
{
    static const char *const names[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long", [16] = "__int128"};
    return type->is_signed ? names[type->size] : format("unsigned %s", names[type->size]);
}

static const char *declared_type(const Type *type, const char *declarator)
{
    const char *name = type->name ? type->name : "struct";
    switch (type->kind) {
    case TYPE_POINTER:
        return declared_type(type->element,
                             format(type->element->kind == TYPE_ARRAY ? "(*%s)" : "*%s", declarator));
    case TYPE_ARRAY:
        return declared_type(
            type->element, format("%s[%s]", declarator, type->length < 0 ? "" : format("%ld", type->length)));
    case TYPE_VOID:
        name = "void";
        break;
    case TYPE_BOOL:
        name = "_Bool";
        break;
    case TYPE_INTEGER:
        name = integer_name(type);
        break;
    case TYPE_REAL:
        name = type->size == sizeof(float) ? "float" : "double";
        break;
    case TYPE_COMPLEX:
        name = format("%s _Complex", describe_type(type->element));
        break;
    case TYPE_RECORD:
    case TYPE_UNSUPPORTED:
        break;
    }
    return format("%s%s%s", name, *declarator && *declarator != '[' ? " " : "", declarator);
}

const char *describe_type(const Type *type)
{
    return declared_type(type, "");
}
