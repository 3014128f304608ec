/* Numbers and strings. */
#include <string.h>

#include "frontend/lowering.h"
#include "support/arena.h"

Expr *lower_constant(Lowering *lowering, CXCursor cursor)
{
    const Type *type = type_of_value(lowering, cursor);
    long integer = 0;
    if (is_integer(type))
        return type->size <= (long)sizeof integer && evaluate_integer(cursor, &integer)
                   ? new_integer(type, integer)
                   : NULL;
    CXEvalResult result = type->kind == TYPE_REAL ? clang_Cursor_Evaluate(cursor) : NULL;
    if (!result)
        return NULL;
    Expr *constant = clang_EvalResult_getKind(result) == CXEval_Float
                         ? new_real(type, clang_EvalResult_getAsDouble(result))
                         : NULL;
    clang_EvalResult_dispose(result);
    return constant;
}

static enum CXChildVisitResult find_other_than_arithmetic(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    (void)data;
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ParenExpr:
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CStyleCastExpr:
    case CXCursor_UnexposedExpr:
    case CXCursor_TypeRef:
        return CXChildVisit_Recurse;
    default:
        return CXChildVisit_Break;
    }
}

bool is_literal_arithmetic(CXCursor cursor)
{
    return find_other_than_arithmetic(cursor, cursor, NULL) == CXChildVisit_Recurse &&
           !clang_visitChildren(cursor, find_other_than_arithmetic, NULL);
}

Expr *new_string(const Type *type, const char *bytes, size_t length)
{
    const size_t size = (size_t)type->size;
    Expr *string = new_expr(EXPR_STRING, type, 0);
    string->bytes = memcpy(arena_allocate(size + 1), bytes, length < size ? length : size);
    return string;
}

/* libclang spells a literal anew: in one piece, with only these letters and three octal digits as escapes. */
static Text unescaped(const char *spelling)
{
    static const char letters[] = "abfnrtv\\\"";
    static const char meanings[] = "\a\b\f\n\r\t\v\\\"";
    Text bytes = {0};
    for (const char *at = strchr(spelling, '"') + 1; *at != '"'; at++) {
        char byte = *at;
        if (byte == '\\' && strchr(letters, at[1])) {
            byte = meanings[strchr(letters, *++at) - letters];
        } else if (byte == '\\') {
            byte = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        }
        text_append(&bytes, &byte, 1);
    }
    return bytes;
}

Expr *lower_string(Lowering *lowering, CXCursor cursor)
{
    const Type *type = lower_type(lowering, clang_getCursorType(cursor));
    if (type->element->size != 1)
        return new_unsupported("a wide string", type, &(List){0});
    if (lowering->has_foreign_charset)
        return new_unsupported("a string under '-fexec-charset'", type, &(List){0});
    const Text bytes = unescaped(take_string(clang_getCursorSpelling(cursor)));
    return new_string(type, text_string(&bytes), bytes.length);
}
