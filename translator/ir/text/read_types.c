/* Reads types. A record that another unit has defined alike becomes that unit's Type.

   Records may refer to each other in cycles. So their members are read twice: first into drafts, which
   are compared with the known records, and then for those that turned out to be new. */
#include <limits.h>
#include <string.h>

#include "ir/text/reader.h"
#include "support/arena.h"

typedef struct {
    const char *key;
    Type *draft;
} Definition;

static const Type *read_integer_type(IrReader *reader)
{
    static const char *const names[] = {"char", "short", "int", "long", "__int128", NULL};
    const bool is_signed = !accept_word(reader, "unsigned");
    return integer_type(1L << expect_one_of(reader, names), is_signed);
}

static const Type *read_base(IrReader *reader)
{
    if (peek(reader) == '"') {
        const Type *type = map_get(&reader->types, read_label(reader).key);
        if (!type)
            reject(reader, "a type that it has defined");
        return type ? type : int_type();
    }
    if (accept_word(reader, "void"))
        return void_type();
    if (accept_word(reader, "_Bool"))
        return bool_type();
    const bool is_float = accept_word(reader, "float");
    if (!is_float && !accept_word(reader, "double"))
        return read_integer_type(reader);
    const Type *real = real_type(is_float ? sizeof(float) : sizeof(double));
    return accept_word(reader, "_Complex") ? complex_type(real) : real;
}

static const Type *read_dimensions(IrReader *reader, const Type *element)
{
    if (!accept_word(reader, "[") || !descend(reader))
        return element;
    const long length = peek(reader) == ']' ? -1 : read_long(reader, 0, LONG_MAX);
    expect_word(reader, "]");
    element = read_dimensions(reader, element);
    reader->depth--;
    if (element->size > 0 && length > LONG_MAX / element->size)
        reject(reader, "an array that fits in memory");
    return reader->problem ? element : array_type(element, length);
}

/* As in C, what stands in parentheses applies last. */
static const Type *read_declarator(IrReader *reader, const Type *type)
{
    while (accept_word(reader, "*"))
        type = pointer_type(type);
    if (!accept_word(reader, "(") || !descend(reader))
        return read_dimensions(reader, type);
    const char *inside = reader->at;
    for (int open = 1; open > 0 && *reader->at; reader->at++)
        open += (*reader->at == '(') - (*reader->at == ')');
    type = read_dimensions(reader, type);
    const char *end = reader->at;
    if (!reader->problem) {
        reader->at = inside;
        type = read_declarator(reader, type);
        expect_word(reader, ")");
    }
    if (!reader->problem)
        reader->at = end;
    reader->depth--;
    return type;
}

const Type *read_type(IrReader *reader)
{
    const Type *type = read_declarator(reader, read_base(reader));
    expect_word(reader, ">");
    return type;
}

/* Of Definition: the records. */
static List read_heads(IrReader *reader)
{
    enum {
        STRUCT,
        UNION,
        OPAQUE
    };
    static const char *const kinds[] = {[STRUCT] = "struct", [UNION] = "union", [OPAQUE] = "opaque", NULL};
    List records = {0};
    for (int kind; (kind = accept_one_of(reader, kinds)) >= 0;) {
        const Label label = read_label(reader);
        Type *draft = new_record_type(*label.name ? label.name : NULL);
        draft->is_union = kind == UNION;
        expect_word(reader, "size");
        draft->size = read_long(reader, 0, LONG_MAX);
        expect_word(reader, "alignment");
        draft->alignment = read_long(reader, 1, INT_MAX);
        expect_word(reader, "\n");
        map_put(&reader->types, label.key,
                kind == OPAQUE ? unsupported_type(label.name, draft->size, draft->alignment) : draft);
        if (kind != OPAQUE)
            list_append(&records, arena_copy(&(Definition){label.key, draft}, sizeof(Definition)));
    }
    return records;
}

/* Gives the drafts their members afresh, with the types that the labels stand for now. */
static void read_members(IrReader *reader, const List *records)
{
    Map draft_of = {0};
    FOR_EACH (const Definition, record, *records) {
        record->draft->fields = (List){0};
        map_put(&draft_of, record->key, record->draft);
    }
    while (accept_word(reader, "member")) {
        Type *draft = map_get(&draft_of, read_label(reader).key);
        Field *field = NEW(Field);
        field->name = read_name(reader);
        expect_word(reader, "<");
        field->type = read_type(reader);
        expect_word(reader, "at");
        field->offset = read_long(reader, 0, LONG_MAX);
        if (accept_word(reader, "bits")) {
            field->bit_offset = (int)read_long(reader, 0, CHAR_BIT - 1);
            field->bit_width = (int)read_long(reader, 1, SHRT_MAX);
        }
        if (draft)
            list_append(&draft->fields, field);
        else
            reject(reader, "a record for its member");
        expect_word(reader, "\n");
    }
}

/* Two records match if nothing contradicts assuming that they do. */
typedef struct {
    const Map *settled; /* from a draft to the known record */
    Map assumed;        /* likewise */
    List drafts;        /* the keys of 'assumed' */
} Match;

static bool is_alike(const Type *draft, const Type *known, Match *match);

static bool has_like_fields(const Type *draft, const Type *known, Match *match)
{
    FOR_EACH (const Field, ours, draft->fields) {
        const Field *theirs = known->fields.items[ours_index];
        if (strcmp(ours->name, theirs->name) != 0 || ours->offset != theirs->offset ||
            ours->bit_offset != theirs->bit_offset || ours->bit_width != theirs->bit_width ||
            !is_alike(ours->type, theirs->type, match))
            return false;
    }
    return true;
}

static bool is_alike(const Type *draft, const Type *known, Match *match)
{
    if (draft->kind != known->kind || draft->size != known->size || draft->length != known->length)
        return false;
    if (draft->kind == TYPE_POINTER || draft->kind == TYPE_ARRAY)
        return is_alike(draft->element, known->element, match);
    if (draft->kind != TYPE_RECORD)
        return draft == known;
    const Type *settled = map_get(match->settled, draft);
    if (settled || map_get(&match->assumed, draft))
        return known == (settled ? settled : map_get(&match->assumed, draft));
    map_put(&match->assumed, draft, known);
    list_append(&match->drafts, draft);
    return draft->name == known->name && draft->alignment == known->alignment &&
           draft->is_union == known->is_union && draft->fields.count == known->fields.count &&
           has_like_fields(draft, known, match);
}

static void look_for_equal(const Type *draft, Map *settled)
{
    const List *namesakes = records_named(draft->name);
    FOR_EACH (const Type, known, *namesakes) {
        Match match = {.settled = settled};
        if (!is_alike(draft, known, &match))
            continue;
        FOR_EACH (const Type, each, match.drafts)
            map_put(settled, each, map_get(&match.assumed, each));
        return;
    }
}

void read_type_definitions(IrReader *reader)
{
    const List records = read_heads(reader);
    const char *members = reader->at;
    read_members(reader, &records);
    if (reader->problem)
        return;
    Map settled = {0};
    FOR_EACH (const Definition, record, records)
        look_for_equal(record->draft, &settled);
    FOR_EACH (const Definition, record, records) {
        const Type *known = map_get(&settled, record->draft);
        if (known)
            map_put(&reader->types, record->key, known);
        else
            list_append(records_named(record->draft->name), record->draft);
    }
    reader->at = members;
    read_members(reader, &records);
}
