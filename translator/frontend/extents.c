/* Variable-length arrays. C fixes an extent when the declaration is reached, so each goes into a hidden
   variable there. Expressions hand their type's extents up, and pointer arithmetic multiplies by them. */
#include "frontend/lowering.h"
#include "ir/walk.h"
#include "support/arena.h"

int count_extents(CXType type)
{
    int count = 0;
    for (type = clang_getCanonicalType(type); type.kind == CXType_Pointer || is_array_type(type);
         type = target_type(type))
        count += type.kind == CXType_VariableArray;
    return count;
}

void share_extents(Lowering *lowering, const void *to, const void *from)
{
    const List *extents = map_get(&lowering->extents, from);
    if (extents || map_get(&lowering->extents, to))
        map_put(&lowering->extents, to, extents);
}

/* Appends the last 'count' extents of the owner. */
static bool append_extents_of(const Lowering *lowering, const void *owner, int count, List *extents)
{
    const List *known = map_get(&lowering->extents, owner);
    if (!known || known->count < count)
        return false;
    for (int i = known->count - count; i < known->count; i++)
        list_append(extents, copy_expr(known->items[i], NULL));
    return true;
}

/* C takes 'a[n]' for variable even after 'const int n = 4'. */
static Expr *lower_extent(Lowering *lowering, CXCursor cursor)
{
    Expr *extent = convert_to(lower_expr(lowering, cursor), long_type());
    long value = 0;
    return is_pure(extent) && evaluate_integer(cursor, &value) ? new_long(value) : extent;
}

/* Appends the extents of a type as it was written. 'parts' holds the expressions in its text, which
   libclang lists from the innermost type outwards. */
static bool append_written_extents(Lowering *lowering, CXType type, Cursors *parts, List *extents)
{
    for (int count = count_extents(type); count > 0; count = count_extents(type)) {
        if (type.kind == CXType_Elaborated || type.kind == CXType_Typedef)
            return append_extents_of(
                lowering, lowering->outline.code + offset_of(clang_getTypeDeclaration(type)), count, extents);
        const bool has_part = type.kind != CXType_Pointer && type.kind != CXType_IncompleteArray;
        if (has_part && parts->count == 0)
            return false;
        const CXCursor part = has_part ? parts->items[--parts->count] : clang_getNullCursor();
        if (type.kind == CXType_VariableArray) {
            list_append(extents, lower_extent(lowering, part));
        } else if (type.kind != CXType_Pointer && !is_array_type(type)) {
            /* typeof(expression), or __auto_type with its initial value */
            const Expr *model = lower_expr(lowering, part);
            const bool is_model = clang_equalTypes(target_type(clang_getCursorType(part)), target_type(type));
            return is_model && (type.kind == CXType_Auto || is_pure(model)) &&
                   append_extents_of(lowering, model, count, extents);
        }
        type = type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
    }
    return true;
}

static Expr *multiply(Expr *left, Expr *right)
{
    return left ? fold(new_binary(OP_MULTIPLY, left, right)) : right;
}

/* A NULL count stands for one. */
static Expr *times_leading_extents(Expr *count, CXType type, const List *extents)
{
    for (int i = 0; i < extents->count && type.kind == CXType_VariableArray; i++, type = target_type(type))
        count = multiply(count, copy_expr(extents->items[i], NULL));
    return count;
}

Expr *scale_by_extents(Lowering *lowering, Expr *count, CXType type, const void *owner)
{
    List extents = {0};
    if (type.kind != CXType_VariableArray)
        return count;
    if (!append_extents_of(lowering, owner, count_extents(type), &extents))
        return NULL;
    return times_leading_extents(count ? convert_to(count, long_type()) : NULL, type, &extents);
}

static Expr *hide_extent(Lowering *lowering, CXCursor declaration, int level, CXType type, Expr *extent,
                         Stmt *block)
{
    if (extent->kind == EXPR_INTEGER)
        return new_long(extent->integer);
    Variable *hidden = new_variable(format("%s_extent%d", name_of(declaration), level + 1), long_type());
    hidden->location = location_at(&lowering->outline, offset_of(declaration));
    hidden->unit = lowering->unit;
    hidden->is_const = true;
    const CXType row = target_type(type);
    const Extent meaning = {name_of(declaration), declaration.kind == CXCursor_TypedefDecl, level,
                            row.kind != CXType_VariableArray && clang_Type_getSizeOf(row) > 0};
    hidden->extent = arena_copy(&meaning, sizeof meaning);
    append_stmt(block, new_declare(hidden, extent));
    Expr *reference = new_reference(hidden);
    reference->location = hidden->location;
    return reference;
}

static Cursors parts_of_declarator(CXCursor declaration, CXType type)
{
    Cursors parts = expression_children(declaration);
    if (type.kind != CXType_Auto && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)))
        parts.count--;
    return parts;
}

bool declare_extents(Lowering *lowering, CXCursor declaration, Stmt *block, Expr **length)
{
    const bool is_typedef = declaration.kind == CXCursor_TypedefDecl;
    const CXType written =
        is_typedef ? clang_getTypedefDeclUnderlyingType(declaration) : clang_getCursorType(declaration);
    if (count_extents(written) == 0)
        return true;
    Cursors parts = parts_of_declarator(declaration, written);
    List *extents = NEW(List);
    if (!append_written_extents(lowering, written, &parts, extents))
        return false;

    const CXType whole = clang_getCanonicalType(written);
    CXType type = whole;
    for (int i = 0, level = 0; i < extents->count; level++, type = target_type(type)) {
        const bool is_really_pointer = level == 0 && declaration.kind == CXCursor_ParmDecl;
        if (type.kind == CXType_VariableArray) {
            Expr *extent = extents->items[i];
            if (!is_really_pointer)
                extents->items[i] = hide_extent(lowering, declaration, level, type, extent, block);
            else if (!is_pure(extent))
                append_stmt(block, new_evaluate(extent));
            i++;
        }
    }
    const void *key = lowering->outline.code + offset_of(declaration);
    map_put(&lowering->extents, is_typedef ? key : map_get(&lowering->locals, key), extents);
    if (length)
        *length = times_leading_extents(NULL, whole, extents);
    return true;
}

bool note_cast_extents(Lowering *lowering, CXCursor cast, const Expr *result)
{
    Cursors parts = expression_children(cast);
    parts.count--;
    List *extents = NEW(List);
    const bool is_known = append_written_extents(lowering, clang_getCursorType(cast), &parts, extents);
    FOR_EACH (const Expr, extent, *extents)
        if (!is_pure(extent))
            return false;
    map_put(&lowering->extents, result, is_known ? extents : NULL);
    return true;
}

/* The bytes of a type of any length, or NULL. */
static Expr *size_in_bytes(Lowering *lowering, CXType type, const void *owner)
{
    if (type.kind != CXType_VariableArray)
        return clang_Type_getSizeOf(type) >= 0 ? new_long((long)clang_Type_getSizeOf(type)) : NULL;
    Expr *elements = scale_by_extents(lowering, NULL, type, owner);
    return elements ? multiply(elements, new_long(lower_type(lowering, type)->element->size)) : NULL;
}

/* 'inside' is a type name such as 'double[m][n]' or 'Row[m]', of which libclang shows only the parts. */
static Expr *size_of_written_type(Lowering *lowering, Span inside, const Cursors *parts)
{
    const Outline *outline = &lowering->outline;
    const int words_end = find_punctuation(outline, inside.begin, "[()");
    const CXCursor named = parts->items[0];
    Expr *size = NULL;
    if (span_has_word(outline, (Span){inside.begin, words_end}, "*"))
        size = new_long(sizeof(void *));
    else if (named.kind == CXCursor_TypeRef &&
             !span_has_word(outline, (Span){inside.begin, words_end}, "_Atomic"))
        size = size_in_bytes(lowering, canonical_type_of(named),
                             outline->code + offset_of(clang_getCursorReferenced(named)));
    else if (size_of_words(outline, (Span){inside.begin, words_end}))
        size = new_long(size_of_words(outline, (Span){inside.begin, words_end}));

    for (Span brackets = group_at(outline, words_end); size && brackets.begin < inside.end;
         brackets = group_at(outline, brackets.end)) {
        const Span wanted = trimmed(outline, (Span){brackets.begin + 1, brackets.end - 1});
        int found = parts->count - 1;
        while (found >= 0 && !same_span(span_of(parts->items[found]), wanted))
            found--;
        if (found < 0 || outline->code[brackets.begin] != '[')
            return NULL;
        size = multiply(size, lower_extent(lowering, parts->items[found]));
    }
    return size;
}

Expr *lower_variable_size(Lowering *lowering, CXCursor cursor)
{
    const Outline *outline = &lowering->outline;
    const Span span = span_of(cursor);
    const Span keyword = token_at(outline, span.begin);
    const Span operand = trimmed(outline, (Span){keyword.end, span.end});
    const Cursors parts = children_of(cursor);
    Expr *size = NULL;
    if (token_is(outline, keyword, "sizeof") && parts.count > 0) {
        const CXCursor last = parts.items[parts.count - 1];
        const Expr *array = same_span(span_of(last), operand) ? lower_expr(lowering, last) : NULL;
        if (!array)
            size = size_of_written_type(lowering, (Span){operand.begin + 1, operand.end - 1}, &parts);
        else if (is_pure(array))
            size = size_in_bytes(lowering, canonical_type_of(last), array);
    }
    const Type *type = type_of_value(lowering, cursor);
    return size ? convert_to(size, type)
                : unsupported_text(lowering, span, "this form of 'sizeof' on a variable-length array", type);
}
