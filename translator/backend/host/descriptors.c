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

const char *element_text(const Type *type)
{
    if (type && type->kind == TYPE_COMPLEX)
        type = type->element;
    if (type && type->kind == TYPE_REAL)
        return format("GPCC_REAL, %ld", type->size);
    if (type && is_integer(type) && type->size <= (long)sizeof(long))
        return format("%s, %ld", type->is_signed ? "GPCC_SIGNED" : "GPCC_UNSIGNED", type->size);
    return format("GPCC_BYTES, %ld", type && type->size > 0 ? type->size : 1);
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
static const char *record_text(const Array *array)
{
    const Object *object = array->object;
    const Type *type = object->kind == OBJECT_VARIABLE ? object->variable->type : NULL;
    if (object->kind == OBJECT_POINTEE)
        type = object->base->variable->type->element;
    type = type && array->is_written ? innermost_element(type) : NULL;
    if (!type || (type->kind != TYPE_RECORD && type->kind != TYPE_COMPLEX))
        return "";
    if (type->size > LONGEST_PADDING_TEXT)
        return format(", %ld", type->size);
    char *bytes = memset(arena_allocate((size_t)type->size + 1), '.', (size_t)type->size);
    mark_members(bytes, type);
    return format(", %ld, %s", type->size, strchr(bytes, '.') ? quote_string(bytes) : "0");
}

static const char *array_row(Writer *writer, const Array *array)
{
    const Object *object = array->object;
    const bool has_base = object->kind == OBJECT_VARIABLE || object->kind == OBJECT_POINTEE;
    const long size = object->kind == OBJECT_VARIABLE ? object->variable->type->size : 0;
    const long alignment =
        array->is_on_device && !writer->nest->code.is_for_host ? base_alignment(writer->nest, object) : 1;
    return format("{%s, %s, %s, %s, %ld%s%s%s},", quote_string(object->name),
                  has_base ? place_text(writer, object, constant(0)) : "0",
                  flags_text(array->flags | (array->range ? GPCC_RANGED : 0), array_flags),
                  element_text(common_scalar(array->element)), size, record_text(array),
                  array->granule ? format(", .granule = %ld", array->granule) : "",
                  alignment > 1 ? format(", .alignment = %ld", alignment) : "");
}

static const char *dimensions_text(Writer *writer, const Box *box)
{
    List dimensions = {0};
    const char *happens = box->when == always() ? NULL : value_text(writer, host_condition(box->when));
    for (int i = 0; i < box->rank; i++) {
        const char *count = number_text(writer, box->counts[i]);
        if (i == 0 && happens)
            count = format("%s ? %s : 0", happens, count);
        list_append(&dimensions, format("{%s, %s}", count, number_text(writer, box->strides[i])));
    }
    if (box->flags & GPCC_UNBOUNDED)
        return format("0, {{0, %s}}", number_text(writer, box->strides[0]));
    if (box->rank == 0)
        return happens ? format("1, {{%s, 0}}", happens) : "0, {{0, 0}}";
    return format("%d, {%s}", box->rank, join(&dimensions, ", "));
}

static const char *access_row(Writer *writer, const Offload *offload, const Array *array, Box box)
{
    if (offload->plan)
        box.when = beyond(box.when, when_nest_runs(offload->plan->nest));
    const Array *target = box.leads_to ? map_get(&offload->array_of, box.leads_to) : NULL;
    const int leads_to = target ? target->number : -1;
    if ((box.flags & GPCC_UNBOUNDED) && array->range) {
        const Type *type = array->range->target->type;
        const long unit =
            type->element && type->element->size > 0 ? type->element->size : array->element->size;
        return format("{%d, %s, %s * %ld, %ld, 1, {{%s, %ld}}, -1, %d},", array->number,
                      flags_text((box.flags & ~GPCC_UNBOUNDED) | GPCC_AT_MOST, access_flags),
                      clause_text(writer, array->range->start), unit, unit,
                      clause_text(writer, array->range->count), unit, leads_to);
    }
    const char *flags = flags_text(box.flags, access_flags);
    /* An unbounded box has no count that could make it empty. */
    if ((box.flags & GPCC_UNBOUNDED) && box.when != always())
        flags = format("%s ? %s : GPCC_ON_HOST", value_text(writer, host_condition(box.when)), flags);
    const char *first_iteration = box.follows_window ? number_text(writer, box.first_iteration) : "-1";
    return format("{%d, %s, %s, %ld, %s, %s, %d},", array->number, flags, number_text(writer, box.offset),
                  box.size, dimensions_text(writer, &box), first_iteration, leads_to);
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
