/* Puts a CUDA file together: helpers, types, tables, functions and kernels. */
#include <string.h>

#include "backend/cuda/prelude.h"
#include "backend/print.h"
#include "backend/printer.h"
#include "support/arena.h"

static void add_inner_name(Printer *printer, const char *name)
{
    name = legal_name(printer, name);
    if (!has_name(&printer->inner_names, name))
        list_append(&printer->inner_names, name);
}

static void add_member_names(Printer *printer, const Type *type, Map *seen)
{
    if (map_get(seen, type))
        return;
    map_put(seen, type, type);
    if (type->element)
        add_member_names(printer, type->element, seen);
    FOR_EACH (const Field, field, type->fields) {
        add_inner_name(printer, field->name);
        add_member_names(printer, field->type, seen);
    }
}

static void add_variable_names(Printer *printer, const Variable *variable, Map *seen)
{
    add_inner_name(printer, variable->name);
    add_member_names(printer, variable->type, seen);
}

/* Gathers what must be known of the whole file before any of it is printed. */
static void survey(Printer *printer, const List *kernels)
{
    List functions = list_copy(kernels);
    List expressions = {0};
    Map seen = {0};
    FOR_EACH (const Function, function, functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        add_member_names(printer, function->result, &seen);
        FOR_EACH (const Variable, parameter, function->parameters)
            add_variable_names(printer, parameter, &seen);
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (statement->kind == STMT_DECLARE)
                add_variable_names(printer, statement->variable, &seen);
        FOR_EACH (const Expr, expr, nodes.expressions) {
            add_member_names(printer, expr->type, &seen);
            if (callee_of(expr))
                list_add_unique(&functions, callee_of(expr));
        }
        list_extend(&expressions, &nodes.expressions);
    }
    find_unaligned_pointers(printer, &expressions);
}

const char *print_cuda(const Unit *unit, const List *kernels, unsigned options)
{
    Printer printer = {.is_cuda = true,
                       .unit = unit,
                       .with_line_markers = options & CUDA_LINE_MARKERS,
                       .wraps = options & CUDA_WRAPS,
                       .types = NEW(Text),
                       .tables = NEW(Text),
                       .functions = NEW(Text),
                       .frame = NEW(Frame)};
    survey(&printer, kernels);
    FOR_EACH (const Function, kernel, *kernels)
        list_append(&printer.file_names, kernel->name);
    FOR_EACH (const Function, kernel, *kernels)
        define_function(&printer, kernel);

    const char *code = format("%s%s%s", text_string(printer.types), text_string(printer.tables),
                              text_string(printer.functions));
    Text file = {0};
    text_print(&file, "// Kernels that gpcc made from %s.\n\n%s", quote_string(unit->path),
               prelude_for(code));
    if (printer.file_names.count == kernels->count) {
        text_append(&file, code, strlen(code) > 0 ? strlen(code) - 1 : 0); /* without the last blank line */
        return text_string(&file);
    }
    /* CUDA declares thousands of global names, such as 'max' and 'float3'. The user's hide them. */
    text_print(&file, "namespace gpcc_program {\n\n%s} // namespace gpcc_program\n\n", code);
    FOR_EACH (const Function, kernel, *kernels)
        text_print(&file, "using gpcc_program::%s;\n", kernel->name);
    return text_string(&file);
}
