/* Host code that works out the analysis's parameters, each once and only where needed. */
#include "analysis/symbolic/host_value.h"
#include "emit/glue/glue.h"
#include "ir/walk.h"

static const char *address_text(Writer *writer, const Variable *variable)
{
    const int position = list_find(&writer->interface->variables, variable);
    return position >= 0 ? format("gpcc_arguments[%d]", position) : address_of_static(writer->glue, variable);
}

const char *place_text(Writer *writer, const Region *region, Polynomial offset)
{
    const char *base = region->variable ? address_text(writer, region->variable)
                                        : number_text(writer, of_symbol(region->base));
    if (is_zero(offset))
        return format("(void *)%s", base);
    return format("(char *)%s + %s", base, number_text(writer, offset));
}

/* Nothing can point to such a variable, so the device never holds it. */
static bool is_always_on_host(const Region *region)
{
    const Variable *variable = region->variable;
    return variable && is_scalar(variable->type) && !variable->is_addressed &&
           variable->storage != STORAGE_EXTERNAL;
}

static void define_load(Writer *writer, const Symbol *symbol, const char *name, const char *declaration)
{
    HostPrinter *printer = writer->glue->printer;
    const Region *region = symbol->region;
    const Type *type = symbol->variable->type;
    const char *place = place_text(writer, region, symbol->offset);
    if (is_always_on_host(region) && region->variable->type == type) {
        text_line(&writer->body, "%s = *(%s)%s;", declaration,
                  host_declaration(printer, pointer_type(type), NULL),
                  address_text(writer, region->variable));
        return;
    }
    const long size = region->variable ? region->variable->type->size : 0;
    const bool is_inside = is_constant(symbol->offset) && constant_term(symbol->offset) >= 0 &&
                           constant_term(symbol->offset) + type->size <= size;
    const bool is_valid = is_inside || map_get(&writer->nest->is_certain, symbol);
    text_line(&writer->body, "%s;", declaration);
    text_line(&writer->body, "gpcc_load(&%s, &%s, %s, sizeof %s, %s);", writer->site, name, place, name,
              is_valid ? "0" : "GPCC_AT_MOST");
}

static void define_parameter(Writer *writer, const Symbol *symbol)
{
    if (!list_add_unique(&writer->defined, symbol))
        return;
    HostPrinter *printer = writer->glue->printer;
    const char *value = symbol->definition ? value_text(writer, symbol->definition) : NULL;
    const char *name = host_name(printer, symbol->variable);
    const char *declaration = host_declaration(printer, symbol->variable->type, name);
    if (symbol->is_load)
        define_load(writer, symbol, name, declaration);
    else
        text_line(&writer->body, "%s = %s;", declaration,
                  value ? value : format("(void *)%s", address_text(writer, symbol->region->variable)));
}

const char *value_text(Writer *writer, const Expr *expr)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->kind == EXPR_VARIABLE && parameter_of(node->variable))
            define_parameter(writer, parameter_of(node->variable));
    return host_expression(writer->glue->printer, expr);
}

const char *number_text(Writer *writer, Polynomial number)
{
    const Symbol *symbol = as_symbol(number);
    const bool is_pointer = symbol && symbol->variable->type->kind == TYPE_POINTER;
    return value_text(writer, is_pointer ? host_value(number, symbol->variable->type) : host_long(number));
}

const char *clause_text(const Writer *writer, const char *text)
{
    if (!text)
        return "0";
    return format("*(long *)gpcc_arguments[%d]",
                  writer->interface->variables.count + list_find(&writer->interface->texts, text));
}

const char *define_site(Glue *glue, Location location, const char *function, bool has_kernels)
{
    const char *name = format("gpcc_site_%d", ++glue->site_count);
    text_line(&glue->preamble, "static struct gpcc_site %s = {GPCC_FORMAT, %s, %s, %s, %d, 0};", name,
              has_kernels ? "&gpcc_module" : "0",
              quote_string(location.file ? location.file : glue->unit->path), quote_string(function),
              location.line);
    return name;
}
