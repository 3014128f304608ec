/* Structs and unions. One that an earlier unit defined alike is the same Type. */
#include <limits.h>
#include <string.h>

#include "frontend/lowering.h"
#include "ir/describe.h"
#include "support/arena.h"
#include "support/intern.h"

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    if (!clang_Cursor_isBitField(field) || *name_of(field))
        append_cursor(fields, field);
    return CXVisit_Continue;
}

static Cursors fields_of(CXType type)
{
    Cursors fields = {0};
    if (clang_Type_getSizeOf(type) >= 0)
        clang_Type_visitFields(type, collect_field, &fields);
    return fields;
}

/* All but its type. */
static Field outline_of_field(CXCursor cursor, int position)
{
    const long bits = (long)clang_Cursor_getOffsetOfField(cursor);
    const char *name = name_of(cursor);
    return (Field){
        .name = *name ? name : format(ANONYMOUS_FIELD_PREFIX "%d", position),
        .offset = bits / CHAR_BIT,
        .bit_offset = (int)(bits % CHAR_BIT),
        .bit_width = clang_Cursor_isBitField(cursor) ? clang_getFieldDeclBitWidth(cursor) : 0,
    };
}

/* All but its fields. */
static Type outline_of_record(CXType type)
{
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const char *name = name_of(declaration);
    const bool is_complete = clang_Type_getSizeOf(type) >= 0;
    return (Type){
        .kind = TYPE_RECORD,
        .size = is_complete ? (long)clang_Type_getSizeOf(type) : 0,
        .alignment = is_complete ? (long)clang_Type_getAlignOf(type) : 1,
        .is_union = declaration.kind == CXCursor_UnionDecl,
        .name = *name ? intern(name) : NULL,
    };
}

static const void *record_key(const Lowering *lowering, CXType type)
{
    /* The struct behind va_list is built in, so it has no place in the text. */
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const int offset = offset_of(declaration);
    return offset == 0 && span_of(declaration).end == 0 ? lowering->outline.parsed
                                                        : lowering->outline.code + offset;
}

static bool can_trust_layout(const Lowering *lowering, CXType type)
{
    const CXCursor declaration = clang_getTypeDeclaration(type);
    if (clang_isInvalidDeclaration(declaration))
        return false;
    if (!clang_isCursorDefinition(declaration))
        return true;
    Span span = span_of(declaration);
    span.end = find_punctuation(&lowering->outline, span.end, ",;=){");
    if (span.begin >= lowering->outline.reordered_from || why_unreadable(lowering, span))
        return false;
    const Cursors fields = lowering->has_unsigned_bit_fields ? fields_of(type) : (Cursors){0};
    for (int i = 0; i < fields.count; i++)
        if (clang_Cursor_isBitField(fields.items[i]))
            return false;
    return true;
}

/* Records that refer to each other match if nothing contradicts assuming that they do. */
typedef struct {
    Map assumed; /* like the lowering's 'records' */
    List keys;
} Match;

static bool matches(Lowering *lowering, CXType type, const Type *known, Match *match);

static bool matches_record(Lowering *lowering, CXType type, const Type *known, Match *match)
{
    const void *key = record_key(lowering, type);
    const Type *settled = map_get(&lowering->records, key);
    if (settled || map_get(&match->assumed, key))
        return known == (settled ? settled : map_get(&match->assumed, key));
    const Type record = outline_of_record(type);
    const Cursors fields = fields_of(type);
    if (known->kind != TYPE_RECORD || record.name != known->name || record.size != known->size ||
        record.alignment != known->alignment || record.is_union != known->is_union ||
        fields.count != known->fields.count || !can_trust_layout(lowering, type))
        return false;
    map_put(&match->assumed, key, known);
    list_append(&match->keys, key);
    FOR_EACH (const Field, theirs, known->fields) {
        const CXCursor cursor = fields.items[theirs_index];
        const Field ours = outline_of_field(cursor, theirs_index);
        if (strcmp(ours.name, theirs->name) != 0 || ours.offset != theirs->offset ||
            ours.bit_offset != theirs->bit_offset || ours.bit_width != theirs->bit_width ||
            !matches(lowering, canonical_type_of(cursor), theirs->type, match))
            return false;
    }
    return true;
}

static bool matches(Lowering *lowering, CXType type, const Type *known, Match *match)
{
    if (type.kind == CXType_Atomic)
        type = clang_getCanonicalType(clang_Type_getValueType(type));
    if (type.kind == CXType_Record)
        return matches_record(lowering, type, known, match);
    if (type.kind != CXType_Pointer && !is_array_type(type))
        return lower_type(lowering, type) == known;
    const bool has_shape = type.kind == CXType_Pointer
                               ? known->kind == TYPE_POINTER
                               : known->kind == TYPE_ARRAY && known->length == clang_getArraySize(type);
    return has_shape && matches(lowering, target_type(type), known->element, match);
}

static const Type *find_in_other_units(Lowering *lowering, CXType type, const List *namesakes)
{
    FOR_EACH (const Type, known, *namesakes) {
        Match match = {0};
        if (map_get(&lowering->is_own_record, known))
            break; /* the rest are ours too */
        if (!matches_record(lowering, type, known, &match))
            continue;
        FOR_EACH (const void, key, match.keys)
            map_put(&lowering->records, key, map_get(&match.assumed, key));
        return known;
    }
    return NULL;
}

const Type *lower_record(Lowering *lowering, CXType type)
{
    const void *key = record_key(lowering, type);
    const Type *found = map_get(&lowering->records, key);
    if (found || !can_trust_layout(lowering, type))
        return found;
    Type *record = NEW(Type);
    *record = outline_of_record(type);
    List *namesakes = records_named(record->name);
    found = find_in_other_units(lowering, type, namesakes);
    if (found)
        return found;

    map_put(&lowering->records, key, record);
    map_put(&lowering->is_own_record, record, record);
    list_append(namesakes, record);
    const Cursors fields = fields_of(type);
    for (int i = 0; i < fields.count; i++) {
        Field *field = NEW(Field);
        *field = outline_of_field(fields.items[i], i);
        field->type = lower_type(lowering, clang_getCursorType(fields.items[i]));
        list_append(&record->fields, field);
    }
    return record;
}

List path_to_field(const Type *record, const char *name)
{
    List path = {0};
    FOR_EACH (const Field, field, record->fields) {
        const List rest = is_anonymous_field(field) ? path_to_field(field->type, name) : (List){0};
        if (rest.count > 0 || strcmp(field->name, name) == 0) {
            list_append(&path, field);
            list_extend(&path, &rest);
            break;
        }
    }
    return path;
}
