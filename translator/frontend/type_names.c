/* Type names that libclang does not show, in '_Generic' and 'sizeof', read from the text. */
#include <string.h>

#include "frontend/lowering.h"

typedef struct {
    const char *words; /* in the order of 'specifiers', with no needless 'int' or 'signed' */
    enum CXTypeKind kind;
    long size;
} BasicType;

static const char *const specifiers[] = {"signed", "unsigned", "short",  "long", "char",
                                         "int",    "float",    "double", "_Bool"};

static const BasicType basic_types[] = {
    {"_Bool", CXType_Bool, 1},
    {"char", CXType_Char_S, 1},
    {"signed char", CXType_SChar, 1},
    {"unsigned char", CXType_UChar, 1},
    {"short", CXType_Short, 2},
    {"unsigned short", CXType_UShort, 2},
    {"", CXType_Int, 4},
    {"unsigned", CXType_UInt, 4},
    {"long", CXType_Long, 8},
    {"unsigned long", CXType_ULong, 8},
    {"long long", CXType_LongLong, 8},
    {"unsigned long long", CXType_ULongLong, 8},
    {"float", CXType_Float, 4},
    {"double", CXType_Double, 8},
    {"long double", CXType_LongDouble, 0}, /* flags change its size */
};

/* Passes over qualifiers and '_Complex'. NULL if the span has any other token. */
static const BasicType *basic_type_of(const Outline *outline, Span span)
{
    List words = {0};
    int unread = 0;
    for (Span token = token_at(outline, span.begin); token.begin < span.end;
         token = token_after(outline, token))
        unread += !token_is_any(outline, token, "const volatile _Complex");
    const bool has_char = span_has_word(outline, span, "char");
    for (size_t i = 0; i < sizeof specifiers / sizeof *specifiers; i++)
        for (Span token = token_at(outline, span.begin); token.begin < span.end;
             token = token_after(outline, token)) {
            if (!token_is(outline, token, specifiers[i]))
                continue;
            unread--;
            if (!token_is_any(outline, token, has_char ? "int" : "int signed"))
                list_append(&words, specifiers[i]);
        }
    const bool is_lone_complex = words.count == 0 && span_has_word(outline, span, "_Complex");
    for (size_t i = 0; i < sizeof basic_types / sizeof *basic_types && unread == 0 && !is_lone_complex; i++)
        if (strcmp(basic_types[i].words, join(&words, " ")) == 0)
            return &basic_types[i];
    return NULL;
}

long size_of_words(const Outline *outline, Span words)
{
    const BasicType *type = basic_type_of(outline, words);
    return type ? type->size * (span_has_word(outline, words, "_Complex") ? 2 : 1) : 0;
}

typedef enum {
    DIFFERENT,
    SAME,
    UNKNOWN,
} Likeness;

static CXType without_enum(CXType type)
{
    return type.kind == CXType_Enum
               ? clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)))
               : type;
}

static Likeness compare_basic(const Outline *outline, Span name, const BasicType *basic, CXType type)
{
    const bool is_complex = type.kind == CXType_Complex;
    enum CXTypeKind kind = (is_complex ? clang_getElementType(type) : without_enum(type)).kind;
    if (kind == CXType_Char_U)
        kind = CXType_Char_S;
    const bool is_same =
        kind == basic->kind && is_complex == span_has_word(outline, name, "_Complex") &&
        span_has_word(outline, name, "const") == (bool)clang_isConstQualifiedType(type) &&
        span_has_word(outline, name, "volatile") == (bool)clang_isVolatileQualifiedType(type);
    return is_same ? SAME : DIFFERENT;
}

/* Whether a declaration inside the function, before the offset, may have taken the name over. */
static bool may_be_hidden(const Lowering *lowering, int at)
{
    const Function *function = lowering->scope.function;
    return function && span_has_word(&lowering->outline, (Span){function->span.begin, at}, "typedef");
}

static Likeness compare_type_name(Lowering *lowering, Span name, CXType type)
{
    const Outline *outline = &lowering->outline;
    name = trimmed(outline, name);
    if (outline->code[name.end - 1] == '*') {
        if (type.kind != CXType_Pointer || clang_isConstQualifiedType(type) ||
            clang_isVolatileQualifiedType(type))
            return DIFFERENT;
        return compare_type_name(lowering, (Span){name.begin, name.end - 1}, target_type(type));
    }
    const BasicType *basic = basic_type_of(outline, name);
    if (basic)
        return compare_basic(outline, name, basic, type);
    const Span first = token_at(outline, name.begin);
    if (token_is_any(outline, first, "struct union") && token_after(outline, first).end == name.end) {
        const char *spelling =
            format("%s %s", span_text(outline, first), span_text(outline, token_after(outline, first)));
        return strcmp(spelling, take_string(clang_getTypeSpelling(type))) == 0 ? SAME : DIFFERENT;
    }
    const Cursors *declarations = &symbol_named(lowering, span_text(outline, name))->declarations;
    if (declarations->count == 0 || may_be_hidden(lowering, name.begin))
        return UNKNOWN;
    const CXType named = canonical_type_of(declarations->items[0]);
    if (clang_equalTypes(named, type))
        return SAME;
    /* An enum, or a pointer to an array or function, is compatible with types other than itself. */
    const bool is_plain =
        named.kind != CXType_Enum && type.kind != CXType_Enum && named.kind != CXType_Pointer;
    return is_plain ? DIFFERENT : UNKNOWN;
}

/* Its position among the children, or zero if it is not known. */
static int chosen_association(Lowering *lowering, CXCursor cursor, const Cursors *children)
{
    const Outline *outline = &lowering->outline;
    const CXType controlling = clang_getUnqualifiedType(canonical_type_of(children->items[0]));
    /* gcc gives a bit-field a type of its own, and a parameter's array type is really a pointer. */
    const bool is_bit_field =
        clang_Cursor_isBitField(clang_getCursorReferenced(as_written(children->items[0])));
    int possible = 0, last_possible = 0;
    for (int i = 1; i < children->count && !is_bit_field; i++) {
        if (!clang_equalTypes(canonical_type_of(children->items[i]), canonical_type_of(cursor)))
            continue;
        const int begin = find_punctuation(outline, span_of(children->items[i - 1]).end, ",") + 1;
        const Span name = trimmed(outline, (Span){begin, find_punctuation(outline, begin, ":")});
        const Likeness likeness = token_is(outline, name, "default") || is_array_type(controlling)
                                      ? UNKNOWN
                                      : compare_type_name(lowering, name, controlling);
        if (likeness == SAME)
            return i;
        if (likeness == UNKNOWN) {
            possible++;
            last_possible = i;
        }
    }
    return possible == 1 ? last_possible : 0;
}

CXCursor generic_choice(Lowering *lowering, CXCursor selection)
{
    const Cursors children = expression_children(selection);
    const int chosen = chosen_association(lowering, selection, &children);
    return chosen ? children.items[chosen] : clang_getNullCursor();
}
