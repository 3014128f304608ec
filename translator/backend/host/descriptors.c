/* Writes the tables of struct gpcc_array and struct gpcc_access. */
#include "backend/host/glue.h"
#include "ir/build.h"
#include "lower/unaligned.h"
#include "support/arena.h"
#include "symbolic/host_value.h"

#include <string.h>

enum {
    LONGEST_PADDING_TEXT = 2048
};

typedef struct {
    long flag;
    const char *name;
} FlagName;

#define FLAG(name) {name, #name}

static const FlagName array_flags[] = {
    FLAG(GPCC_REACHED),
    FLAG(GPCC_MAPPED),
    FLAG(GPCC_PER_THREAD),
    FLAG(GPCC_STAMPED),
    FLAG(GPCC_LOCAL),
    FLAG(GPCC_DISTINCT),
    FLAG(GPCC_SUMMED),
    FLAG(GPCC_MARKED),
    FLAG(GPCC_ASSUMED),
    FLAG(GPCC_RANGED),
    {0},
};

static const FlagName access_flags[] = {
    FLAG(GPCC_READ),    FLAG(GPCC_WRITE),       FLAG(GPCC_AT_MOST), FLAG(GPCC_UNBOUNDED),
    FLAG(GPCC_ON_HOST), FLAG(GPCC_AFTER_WRITE), FLAG(GPCC_TEXT),    {0},
};

static const FlagName procedure_flags[] = {
    FLAG(GPCC_REDUCES),
    FLAG(GPCC_MAY_FAULT),
    FLAG(GPCC_PRINTS),
    FLAG(GPCC_USES_COPIES),
    FLAG(GPCC_FINISHES),
    FLAG(GPCC_RECURSES),
    FLAG(GPCC_STOPS),
    FLAG(GPCC_IN_WAVES),
    FLAG(GPCC_SCANS),
    FLAG(GPCC_SETS_ERRNO),
    FLAG(GPCC_REGROUPS),
    FLAG(GPCC_SPECULATES),
    {0},
};

static const char *flags_text(long flags, const FlagName *names)
{
    List set = {0};
    for (; names->name; names++)
        if (flags & names->flag)
            list_append(&set, names->name);
    return set.count > 0 ? join(&set, " | ") : "0";
}

const char *procedure_flags_text(long flags)
{
    return flags_text(flags, procedure_flags);
}

Element element_of_type(const Type *type)
{
    if (type && type->kind == TYPE_COMPLEX)
        type = type->element;
    if (type && type->kind == TYPE_REAL)
        return (Element){"GPCC_REAL", type->size};
    if (type && is_integer(type) && type->size <= (long)sizeof(long))
        return (Element){type->is_signed ? "GPCC_SIGNED" : "GPCC_UNSIGNED", type->size};
    return (Element){"GPCC_BYTES", type && type->size > 0 ? type->size : 1};
}

/* A member that is zero is left out. */
static void add_member(List *members, const char *name, const char *value)
{
    if (strcmp(value, "0") != 0 && strcmp(value, "0L") != 0)
        list_append(members, format(".%s = %s", name, value));
}

static void add_number(List *members, const char *name, long value)
{
    add_member(members, name, format("%ld", value));
}

/* A struct of doubles is compared as doubles. */
static const Type *common_scalar(const Type *type)
{
    if (!type || type->kind != TYPE_RECORD || type->fields.count == 0)
        return type;
    const Type *common = NULL;
    FOR_EACH (const Field, field, type->fields) {
        const Type *own = common_scalar(innermost_element(field->type));
        if (common && own != common)
            return type;
        common = own;
    }
    return common;
}

static void mark_members(char *bytes, const Type *type)
{
    if (type->kind == TYPE_ARRAY) {
        for (long at = 0; at < type->size; at += type->element->size)
            mark_members(bytes + at, type->element);
    } else if (type->kind != TYPE_RECORD) {
        memset(bytes, 'x', (size_t)type->size);
    }
    FOR_EACH (const Field, field, type->fields) {
        if (field->bit_width > 0)
            memset(bytes + field->offset, 'x', (size_t)(field->bit_offset + field->bit_width + 7) / 8);
        else
            mark_members(bytes + field->offset, field->type);
    }
}

/* GP_VERIFY names an element by the struct that holds it, and skips the padding. */
static void add_record(List *members, const Array *array)
{
    const Object *object = array->object;
    const Type *type = object->kind == OBJECT_VARIABLE ? object->variable->type : NULL;
    if (object->kind == OBJECT_POINTEE)
        type = object->base->variable->type->element;
    type = type && array->is_written ? innermost_element(type) : NULL;
    if (!type || (type->kind != TYPE_RECORD && type->kind != TYPE_COMPLEX))
        return;
    add_number(members, "record_size", type->size);
    if (type->size > LONGEST_PADDING_TEXT)
        return;
    char *bytes = memset(arena_allocate((size_t)type->size + 1), '.', (size_t)type->size);
    mark_members(bytes, type);
    if (strchr(bytes, '.'))
        add_member(members, "padding", quote_string(bytes));
}

static const char *array_row(Writer *writer, const Array *array)
{
    const Object *object = array->object;
    const Element element = element_of_type(common_scalar(array->element));
    const long alignment =
        array->is_on_device && !writer->nest->code.is_for_host ? base_alignment(writer->nest, object) : 1;
    List members = {0};
    add_member(&members, "name", quote_string(object->name));
    if (object->kind == OBJECT_VARIABLE || object->kind == OBJECT_POINTEE)
        add_member(&members, "base", place_text(writer, object, constant(0)));
    add_member(&members, "flags", flags_text(array->flags | (array->range ? GPCC_RANGED : 0), array_flags));
    add_member(&members, "element_kind", element.kind);
    add_number(&members, "element_size", element.size);
    add_number(&members, "object_size", object->kind == OBJECT_VARIABLE ? object->variable->type->size : 0);
    add_record(&members, array);
    add_number(&members, "granule", array->granule);
    add_number(&members, "alignment", alignment > 1 ? alignment : 0);
    return format("{%s},", join(&members, ", "));
}

static const char *dimension_text(const char *count, const char *stride)
{
    return format("{.count = %s, .stride = %s}", count, stride);
}

static void add_dimensions(List *members, Writer *writer, const Box *box)
{
    if (box->flags & GPCC_UNBOUNDED) {
        add_member(members, "dimensions[0].stride", number_text(writer, box->strides[0]));
        return;
    }
    List dimensions = {0};
    const char *happens = box->when == always() ? NULL : value_text(writer, host_condition(box->when));
    for (int i = 0; i < box->rank; i++) {
        const char *count = number_text(writer, box->counts[i]);
        if (i == 0 && happens)
            count = format("%s ? %s : 0", happens, count);
        list_append(&dimensions, dimension_text(count, number_text(writer, box->strides[i])));
    }
    if (box->rank == 0 && happens)
        list_append(&dimensions, dimension_text(happens, "0"));
    add_number(members, "rank", dimensions.count);
    if (dimensions.count > 0)
        add_member(members, "dimensions", format("{%s}", join(&dimensions, ", ")));
}

/* The range in a clause stands in for a box that has no bounds. */
static void add_range(List *members, const Writer *writer, const Array *array, long flags)
{
    const Type *type = array->range->target->type;
    const long unit = type->element && type->element->size > 0 ? type->element->size : array->element->size;
    const char *dimension = dimension_text(clause_text(writer, array->range->count), format("%ld", unit));
    add_member(members, "flags", flags_text((flags & ~GPCC_UNBOUNDED) | GPCC_AT_MOST, access_flags));
    add_member(members, "offset", format("%s * %ld", clause_text(writer, array->range->start), unit));
    add_number(members, "size", unit);
    add_number(members, "rank", 1);
    add_member(members, "dimensions", format("{%s}", dimension));
    add_number(members, "first_iteration", -1);
}

static void add_box_members(List *members, Writer *writer, const Box *box)
{
    const char *flags = flags_text(box->flags, access_flags);
    /* An unbounded box has no count that could make it empty. */
    if ((box->flags & GPCC_UNBOUNDED) && box->when != always())
        flags = format("%s ? %s : GPCC_ON_HOST", value_text(writer, host_condition(box->when)), flags);
    add_member(members, "flags", flags);
    add_member(members, "offset", number_text(writer, box->offset));
    add_number(members, "size", box->size);
    add_dimensions(members, writer, box);
    add_member(members, "first_iteration",
               box->follows_window ? number_text(writer, box->first_iteration) : "-1");
}

static const char *access_row(Writer *writer, const Offload *offload, const Array *array, Box box)
{
    if (offload->plan)
        box.when = beyond(box.when, when_nest_runs(offload->plan->nest));
    const Array *target = box.leads_to ? map_get(&offload->array_of, box.leads_to) : NULL;
    List members = {0};
    list_append(&members, format(".array = %d", array->number));
    if ((box.flags & GPCC_UNBOUNDED) && array->range)
        add_range(&members, writer, array, box.flags);
    else
        add_box_members(&members, writer, &box);
    add_number(&members, "target", target ? target->number : -1);
    return format("{%s},", join(&members, ", "));
}

void write_table(Writer *writer, const char *declaration, const List *rows)
{
    text_line(&writer->body, "%s[] = {", declaration);
    FOR_EACH (const char, row, *rows)
        text_line(&writer->body, "    %s", row);
    if (rows->count == 0)
        text_line(&writer->body, "    {0},");
    text_line(&writer->body, "};");
}

int write_descriptors(Writer *writer, const Offload *offload)
{
    List arrays = {0};
    List accesses = {0};
    FOR_EACH (const Array, array, offload->arrays)
        list_append(&arrays, array_row(writer, array));
    for (int writes = 0; writes <= 1; writes++)
        FOR_EACH (const Array, array, offload->arrays)
            FOR_EACH (const Box, box, array->boxes) {
                if (((box->flags & GPCC_WRITE) != 0) == writes)
                    list_append(&accesses, access_row(writer, offload, array, *box));
                if (!array->object->variable &&
                    (box->flags & (GPCC_AT_MOST | GPCC_UNBOUNDED) || array->flags & GPCC_REACHED))
                    writer->glue->needs_extents = true;
            }
    write_table(writer, "const struct gpcc_array gpcc_arrays", &arrays);
    write_table(writer, "const struct gpcc_access gpcc_accesses", &accesses);
    return accesses.count;
}
