/* Expressions and types for messages, spelled about as the user wrote them. */
#include "ir/describe.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "ir/build.h"
#include "ir/phrase.h"
#include "ir/walk.h"
#include "support/source_line.h"

static Phrase phrase(const Expr *expr);

bool is_anonymous_field(const Field *field)
{
    return strncmp(field->name, ANONYMOUS_FIELD_PREFIX, strlen(ANONYMOUS_FIELD_PREFIX)) == 0;
}

bool is_made_up(const char *text)
{
    return strstr(text, "gpcc_") != NULL;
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
        if (factor->kind == EXPR_VARIABLE && factor->variable->extent)
            row = elements;
        else if (factor->kind != EXPR_INTEGER || factor->location.file)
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
    /* The 1 of '++' is not in the text. */
    const bool is_step = expr->kind == EXPR_UPDATE && expr->span.end > 0 &&
                         expr->operands[1]->span.end == 0 &&
                         without_conversions(expr->operands[1])->operand_count == 0;
    if (is_step && !expr->is_postfix)
        return (Phrase){format("%s%s%s", op, op, target), BINDS_PREFIX};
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

const char *quote_expr(const Expr *expr)
{
    const char *text = find_source_text(expr->location, expr->span.end - expr->span.begin);
    return text ? text : describe_expr(expr);
}

static const char *integer_name(const Type *type)
{
    static const char *const names[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long", [16] = "__int128"};
    return type->is_signed ? names[type->size] : format("unsigned %s", names[type->size]);
}

const char *derived_type(const Type *type, const char *base)
{
    const char *declarator = "";
    for (; type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY; type = type->element) {
        if (type->kind == TYPE_POINTER)
            declarator = format(type->element->kind == TYPE_ARRAY ? "(*%s)" : "*%s", declarator);
        else
            declarator = format("%s[%s]", declarator, type->length < 0 ? "" : format("%ld", type->length));
    }
    return format("%s%s%s", base, *declarator && *declarator != '[' ? " " : "", declarator);
}

const Type *base_type(const Type *type)
{
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

static const char *base_name(const Type *type)
{
    switch (type->kind) {
    case TYPE_VOID:
        return "void";
    case TYPE_BOOL:
        return "_Bool";
    case TYPE_INTEGER:
        return integer_name(type);
    case TYPE_REAL:
        return type->size == sizeof(float) ? "float" : "double";
    case TYPE_COMPLEX:
        return format("%s _Complex", base_name(type->element));
    default:
        return type->name ? type->name : "struct";
    }
}

const char *describe_type(const Type *type)
{
    return derived_type(type, base_name(base_type(type)));
}
