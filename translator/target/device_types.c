/* The structs of gpcc/runtime.h that kernels receive, as IR types. */
#include "target/device_types.h"

#include <string.h>

#include "support/diagnostic.h"

static const Type *size_type(void)
{
    return integer_type(sizeof(long), false);
}

static const Type *byte_pointer_type(void)
{
    return pointer_type(integer_type(1, true));
}

const Type *status_type(void)
{
    static Type *status;
    if (!status) {
        status = new_record_type("gpcc_status");
        /* Only the printers' helpers look behind the first two. */
        add_field(status, "fault", pointer_type(void_type()));
        add_field(status, "log", pointer_type(void_type()));
        add_field(status, "partials", pointer_type(void_type()));
        add_field(status, "blocks_done", pointer_type(integer_type(sizeof(int), false)));
        add_field(status, "result", pointer_type(void_type()));
        add_field(status, "echo", pointer_type(void_type()));
        add_field(status, "now", long_type());
        add_field(status, "math_errors", pointer_type(void_type()));
        add_field(status, "turn", long_type());
    }
    return status;
}

const Type *bounds_type(void)
{
    static Type *bounds;
    if (!bounds) {
        bounds = new_record_type("gpcc_bounds");
        add_field(bounds, "begin", byte_pointer_type());
        add_field(bounds, "size", size_type());
        add_field(bounds, "array", long_type());
    }
    return bounds;
}

const Type *map_type(void)
{
    static Type *map;
    if (!map) {
        Type *span = new_record_type("gpcc_span");
        add_field(span, "host_begin", size_type());
        add_field(span, "size", size_type());
        add_field(span, "shift", long_type());

        map = new_record_type("gpcc_map");
        add_field(map, "largest", span);
        add_field(map, "spans", pointer_type(span));
        add_field(map, "count", long_type());
    }
    return map;
}

const Type *marks_type(void)
{
    static Type *marks;
    if (!marks) {
        marks = new_record_type("gpcc_marks");
        add_field(marks, "shadows", pointer_type(void_type()));
        add_field(marks, "count", long_type());
    }
    return marks;
}

const Type *copies_type(void)
{
    static Type *copies;
    if (!copies) {
        copies = new_record_type("gpcc_copies");
        add_field(copies, "first", byte_pointer_type());
        add_field(copies, "stride", long_type());
        add_field(copies, "count", long_type());
        add_field(copies, "begin", long_type());
        add_field(copies, "size", long_type());
        add_field(copies, "stamps", pointer_type(long_type()));
    }
    return copies;
}

const Field *device_field(const Type *type, const char *name)
{
    FOR_EACH (const Field, field, type->fields)
        if (strcmp(field->name, name) == 0)
            return field;
    internal_error((Location){0}, "'struct %s' has no member '%s'", type->name, name);
}

bool is_device_type(const Type *type)
{
    return type == status_type() || type == bounds_type() || type == map_type() || type == copies_type() ||
           type == marks_type() || type == device_field(map_type(), "largest")->type;
}
