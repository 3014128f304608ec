/* Writes what makes the text of a unit complete: labels, locations, types and the variables of the file. */
#include <ctype.h>
#include <string.h>

#include "ir/describe.h"
#include "ir/stored.h"
#include "ir/text/writer.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/intern.h"
#include "support/source_line.h"

const char *name_text(const IrWriter *writer, const char *name)
{
    bool is_plain = *name && !isdigit((unsigned char)*name) && strcmp(name, "_") != 0;
    for (const char *at = name; *at; at++)
        is_plain &= is_name_byte(*at);
    return is_plain || !writer->is_complete ? name : quote_string(name);
}

static const char *label_of(Labels *labels, const void *object, const char *name)
{
    if (!map_get(&labels->of_object, object)) {
        name = intern(name);
        if (!map_get(&labels->namesakes, name))
            map_put(&labels->namesakes, name, NEW(List));
        List *namesakes = map_get(&labels->namesakes, name);
        list_append(namesakes, object);
        list_append(&labels->objects, object);
        map_put(&labels->of_object, object,
                namesakes->count > 1 ? format("%s#%d", name, namesakes->count) : name);
    }
    return map_get(&labels->of_object, object);
}

const char *variable_label(IrWriter *writer, const Variable *variable)
{
    const char *name = name_text(writer, variable->name);
    return writer->is_complete ? label_of(&writer->variables, variable, name) : name;
}

const char *function_label(IrWriter *writer, const Function *function)
{
    const char *name = name_text(writer, function->name);
    return writer->is_complete ? label_of(&writer->functions, function, name) : name;
}

const char *type_text(IrWriter *writer, const Type *type)
{
    const Type *base = base_type(type);
    if (!writer->is_complete || (base->kind != TYPE_RECORD && base->kind != TYPE_UNSUPPORTED))
        return describe_type(type);
    return derived_type(type, label_of(&writer->types, base, quote_string(base->name ? base->name : "")));
}

void write_flags(IrWriter *writer, const void *object, const Flag *flags)
{
    for (; flags->word; flags++)
        if (*((const bool *)object + flags->offset))
            text_print(&writer->text, " %s", flags->word);
}

void write_location(IrWriter *writer, Location location)
{
    if (!writer->is_complete)
        return;
    if (location.token) {
        const SourceLine source = find_source_line(location);
        location.column = source.line == location.line ? source.column : 0;
    }
    const Location last = writer->last;
    const bool is_same_file = location.file && last.file && strcmp(location.file, last.file) == 0;
    if (!location.file) {
        text_print(&writer->text, "^- ");
        return;
    }
    if (!is_same_file)
        text_print(&writer->text, "^%s:%d:%d ", quote_string(location.file), location.line, location.column);
    else if (location.line != last.line || location.column != last.column)
        text_print(&writer->text, "^%d:%d ", location.line, location.column);
    writer->last = location;
}

/* Naming a member's type may add to the list, and FOR_EACH goes on to that too. */
static const char *define_types(IrWriter *writer)
{
    Text heads = {0};
    Text members = {0};
    FOR_EACH (const Type, type, writer->types.objects) {
        const char *label = type_text(writer, type);
        const char *kind = type->kind == TYPE_UNSUPPORTED ? "opaque" : type->is_union ? "union" : "struct";
        text_line(&heads, "%s %s size %ld alignment %ld", kind, label, type->size, type->alignment);
        FOR_EACH (const Field, field, type->fields) {
            text_print(&members, "member %s %s<%s> at %ld", label, name_text(writer, field->name),
                       type_text(writer, field->type), field->offset);
            if (field->bit_width > 0)
                text_print(&members, " bits %d %d", field->bit_offset, field->bit_width);
            text_print(&members, "\n");
        }
    }
    return format("%s%s", text_string(&heads), text_string(&members));
}

static void keep(Map *is_kept, const Function *function)
{
    if (!function || !function->body || map_get(is_kept, function))
        return;
    map_put(is_kept, function, function);
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL)
            keep(is_kept, expr->function);
}

/* Of Function. A call through a pointer, in any file, may reach one whose address is taken. */
static Map find_kept(const Unit *unit, const List *roots)
{
    Map is_kept = {0};
    FOR_EACH (const Function, function, *roots)
        keep(&is_kept, function);
    FOR_EACH (const Variable, variable, unit->variables)
        keep(&is_kept, variable->function);
    return is_kept;
}

static void leave_out(IrWriter *writer, const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE)
            map_put(&writer->is_named_unseen, expr->variable, expr);
}

/* A function that only a clause calls is mentioned, but need not be kept. */
static void write_prototype(IrWriter *writer, const Function *function)
{
    Function *prototype = arena_copy(function, sizeof *function);
    prototype->body = NULL;
    map_put(&writer->functions.of_object, prototype, function_label(writer, function));
    write_function(writer, prototype);
}

const char *write_unit(const Unit *unit, const List *roots)
{
    const Map is_kept = find_kept(unit, roots ? roots : &unit->functions);
    IrWriter writer = {.is_complete = true};
    FOR_EACH (const Function, function, unit->functions)
        if (!map_get(&is_kept, function))
            leave_out(&writer, function);

    text_print(&writer.text, "unit %s %s %s", quote_string(unit->path), quote_string(unit->identifier),
               complex_words[unit->complex_rules]);
    write_flags(&writer, unit, unit_flags);
    text_print(&writer.text, "\n");
    FOR_EACH (const Variable, variable, unit->variables) {
        text_print(&writer.text, "variable ");
        write_variable(&writer, variable);
        text_print(&writer.text, "\n");
    }
    FOR_EACH (const Function, function, unit->functions)
        if (map_get(&is_kept, function))
            write_function(&writer, function);
    FOR_EACH (const Function, function, writer.functions.objects)
        if (!map_get(&is_kept, function))
            write_prototype(&writer, function);
    return format("gpcc-ir %d\n%s%send\n", IR_VERSION, define_types(&writer), text_string(&writer.text));
}
