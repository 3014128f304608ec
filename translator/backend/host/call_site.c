/* What stands around a marked loop in the user's function. */
#include <string.h>

#include "backend/host/glue.h"
#include "ir/describe.h"
#include "ir/walk.h"

static void add_clause(Interface *interface, const Expr *value)
{
    if (value)
        list_append(&interface->clauses, value);
}

Interface find_interface(const Stmt *statement, const Directive *directive)
{
    Interface interface = {0};
    Map is_seen = {0};
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Stmt, inner, nodes.statements)
        if (inner->kind == STMT_DECLARE)
            map_put(&is_seen, inner->variable, inner);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind != EXPR_VARIABLE || map_get(&is_seen, expr->variable))
            continue;
        const Variable *variable = expr->variable;
        map_put(&is_seen, variable, expr);
        const bool is_in_scope =
            directive ? list_contains(&directive->statics, variable) : is_outer_static(variable, statement);
        if (variable->storage == STORAGE_AUTOMATIC || is_in_scope)
            list_append(&interface.variables, variable);
    }
    if (!directive)
        return interface;
    FOR_EACH (const Clause, clause, directive->clauses) {
        add_clause(&interface, clause->start);
        add_clause(&interface, clause->count);
    }
    for (size_t i = 0; i < sizeof directive->block / sizeof directive->block[0]; i++)
        add_clause(&interface, directive->block[i]);
    add_clause(&interface, directive->grid);
    add_clause(&interface, directive->condition);
    return interface;
}

/* Taking the address of the user's own scalar would keep gcc from holding it in a register. */
static bool goes_by_copy(const Variable *variable)
{
    const bool is_plain =
        is_scalar(variable->type) && variable->storage == STORAGE_AUTOMATIC && !variable->is_addressed;
    return is_plain || variable->is_register || variable->extent;
}

static const char *copy_name(const Variable *variable, int position)
{
    return format("gpcc_%s_%d", variable->name, position);
}

/* C text that gives the extent wherever its owner is in scope. */
static const char *extent_text(const Extent *extent)
{
    const char *array = extent->is_typedef ? format("(*(%s *)0)", extent->owner) : extent->owner;
    for (int level = 0; level < extent->level; level++)
        array = format("%s[0]", array);
    const char *quotient = format("sizeof(%s) / sizeof(%s[0])", array, array);
    return extent->has_sized_rows ? quotient : format("(sizeof(%s[0]) ? %s : 0)", array, quotient);
}

/* Only the start of 'a[:n]' is not in the text. */
static const char *as_written(const Directive *directive, const Expr *value)
{
    const Span span = value->span;
    const char *text = directive->function->unit->text;
    return span.end ? copy_string(text + span.begin, (size_t)(span.end - span.begin)) : describe_expr(value);
}

static const char *pack(const Interface *interface, const Directive *directive, const char *separator)
{
    Text text = {0};
    List addresses = {0};
    FOR_EACH (const Variable, variable, interface->variables) {
        const char *copy = copy_name(variable, variable_index);
        if (variable->extent)
            text_print(&text, "long %s = %s;%s", copy, extent_text(variable->extent), separator);
        else if (goes_by_copy(variable))
            text_print(&text, "__typeof__(%s) %s = %s;%s", variable->name, copy, variable->name, separator);
        list_append(&addresses, format("(void *)&%s", goes_by_copy(variable) ? copy : variable->name));
    }
    for (int i = 0; directive && i < interface->clauses.count; i++) {
        const Expr *clause = interface->clauses.items[i];
        text_print(&text, "long gpcc_clause_%d = %s(%s);%s", i, clause == directive->condition ? "!!" : "",
                   as_written(directive, clause), separator);
        list_append(&addresses, format("&gpcc_clause_%d", i));
    }
    text_print(&text, "void *gpcc_arguments[] = {%s};", addresses.count > 0 ? join(&addresses, ", ") : "0");
    return text_string(&text);
}

const char *pack_arguments(const Interface *interface)
{
    return pack(interface, NULL, " ");
}

static Map assigned_variables(const Stmt *loop)
{
    Map assigned = {0};
    const Nodes nodes = nodes_of_stmt(loop);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const Variable *variable =
            expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE ? variable_of(expr->operands[0]) : NULL;
        if (variable)
            map_put(&assigned, variable, variable);
    }
    return assigned;
}

/* Whether the loop has run. Inside a team that is at work, a foreign mark leaves it to the thread, as OpenMP
 * does. */
static const char *launch_text(const Stmt *loop, const Directive *directive, const char *launch)
{
    if (loop->openmp && loop->openmp->is_worksharing)
        return format("gpcc_launch_for_team(%s, gpcc_arguments)", launch);
    if (loop->openmp && directive && directive->is_foreign)
        return format("(!gpcc_is_in_team() && %s(gpcc_arguments))", launch);
    return format("%s(gpcc_arguments)", launch);
}

void write_call_site(Glue *glue, const Stmt *loop, const Directive *directive, const char *launch,
                     bool is_open)
{
    const Interface interface = find_interface(loop, directive);
    const char *indent = indentation_at(glue->unit, loop->span.begin);
    const char *inner = format("\n%s    ", indent);
    const bool is_for_team = loop->openmp && loop->openmp->is_worksharing;
    const char *call = launch_text(loop, directive, launch);
    if (is_open) {
        text_line(&glue->preamble, "extern int %s(void **) __attribute__((weak, visibility(\"hidden\")));",
                  launch);
        const char *unfinished =
            format("gpcc_unfinished(%s, %d)", quote_string(loop->location.file), loop->location.line);
        call = format("(%s ? %s : %s)", launch, call, directive->is_foreign ? "0" : unfinished);
    } else {
        text_line(&glue->preamble, "static int %s(void **);", launch);
    }
    if (map_get(&glue->may_be_done, loop))
        call = format("((gpcc_loops_done && gpcc_take_done(&%s, gpcc_arguments)) || %s)",
                      (const char *)map_get(&glue->site_of, loop), call);
    open_at(&glue->splice, loop->pragmas_begin,
            format("%s{%s%s%s%sif (!%s) {%s    gpcc_requests = gpcc_in_scope = 0;", indent,
                   is_for_team ? " gpcc_meet_team();" : "", inner, pack(&interface, directive, inner), inner,
                   call, inner));

    const Map assigned = assigned_variables(loop);
    Text to_copies = {0};
    Text from_copies = {0};
    FOR_EACH (const Variable, variable, interface.variables) {
        if (!goes_by_copy(variable) || !map_get(&assigned, variable) || discards(loop, variable))
            continue;
        text_print(&to_copies, "%s = %s; ", copy_name(variable, variable_index), variable->name);
        text_print(&from_copies, "%s    %s = %s;", inner, variable->name,
                   copy_name(variable, variable_index));
    }
    const char *verify = format("if (gpcc_verifying%s) { %s%s(0); }", is_open ? format(" && %s", launch) : "",
                                text_string(&to_copies), launch);
    const char *otherwise =
        from_copies.length > 0 ? format(" else {%s%s}", text_string(&from_copies), inner) : "";
    if (is_for_team)
        otherwise = format(" else { if (gpcc_leads_team()) {%s%s} gpcc_meet_team(); }",
                           text_string(&from_copies), inner);
    close_at(&glue->splice, loop->span.end,
             format("%s    %s%s}%s\n%s}", inner, verify, inner, otherwise, indent));
}
