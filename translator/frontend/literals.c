/* Numbers and strings. */
#include <limits.h>
#include <stdlib.h>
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

/* libclang spells a literal anew, with no other escapes than these. 'at' is just past the backslash. */
static unsigned long read_escape(const char **at)
{
    static const char letters[] = "abfnrtv\\\"";
    static const char meanings[] = "\a\b\f\n\r\t\v\\\"";
    const char letter = **at;
    if (strchr(letters, letter)) {
        ++*at;
        return (unsigned char)meanings[strchr(letters, letter) - letters];
    }
    const bool is_octal = !strchr("xuU", letter);
    const char *digits = *at + !is_octal;
    size_t length = 3;
    if (!is_octal)
        length = letter == 'x' ? strspn(digits, "0123456789ABCDEF") : (letter == 'u' ? 4 : 8);
    *at = digits + length;
    return strtoul(copy_string(digits, length), NULL, is_octal ? 8 : 16);
}

static void append_character(Text *bytes, unsigned long character, long width)
{
    if (width == 2 && character > 0xffff) {
        append_character(bytes, 0xd800 + ((character - 0x10000) >> 10), width);
        character = 0xdc00 + (character & 0x3ff);
    }
    for (long i = 0; i < width; i++)
        text_append(bytes, &(char){(char)(character >> (i * CHAR_BIT))}, 1);
}

Expr *lower_string(Lowering *lowering, CXCursor cursor)
{
    const Type *type = lower_type(lowering, clang_getCursorType(cursor));
    if (lowering->has_foreign_charset)
        return new_unsupported("a string under '-fexec-charset'", type, &(List){0});
    Text bytes = {0};
    for (const char *at = strchr(take_string(clang_getCursorSpelling(cursor)), '"'); *at;) {
        const unsigned char byte = (unsigned char)*at++;
        if (byte != '"')
            append_character(&bytes, byte == '\\' ? read_escape(&at) : byte, type->element->size);
    }
    return new_string(type, text_string(&bytes), bytes.length);
}
