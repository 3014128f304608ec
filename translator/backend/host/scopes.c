/* Before each piece of host code comes one of two things: what it touches, or an escape.
   An escape clears gpcc_in_scope, which is set again only where the host is about to be left. */
#include "backend/host/scopes.h"

#include <string.h>

#include "backend/host/callees.h"
#include "backend/host/host_accesses.h"
#include "backend/host/observers.h"
#include "backend/host/progress.h"
#include "ir/build.h"

enum {
    MAX_DEAD_ARRAYS = 64
};

static void visit(Scopes *scopes, Stmt *statement);

static void write_site(Scopes *scopes, const Site *site)
{
    write_call_site(scopes->glue, site->loop, site->directive, site->launch, site->is_open);
    map_put(&scopes->is_written, site, site);
    if (site->offload)
        remark_on_launches(site->offload, scopes->time_loops > 0);
}

static void visit_children(Scopes *scopes, const Stmt *parent)
{
    for (int i = 0; i < parent->children.count;) {
        Stmt *child = parent->children.items[i];
        const char *ahead = map_get(&scopes->glue->region_before, child);
        if (ahead)
            open_at(&scopes->glue->splice,
                    child->kind == STMT_DECLARE ? child->span.begin : child->pragmas_begin,
                    format("%s %s ", RESUME_SCOPE, ahead));
        if (child->kind == STMT_DECLARE) {
            i += visit_declaration(scopes, parent, i);
        } else if (parent->kind == STMT_FOR && child->kind == STMT_EXPRESSION) {
            visit_expr(scopes, child->value, NULL);
            i++;
        } else {
            visit(scopes, child);
            i++;
        }
    }
}

static void enclose(Scopes *scopes, const Stmt *statement, const char *before)
{
    open_at(&scopes->glue->splice, statement->pragmas_begin, format("{ %s ", before));
}

static void end_enclosure(Scopes *scopes, const Stmt *statement)
{
    close_at(&scopes->glue->splice, statement->span.end, " }");
}

static bool has_label_or_openmp(const Nodes *nodes)
{
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (statement->kind == STMT_LABEL || statement->openmp)
            return true;
    return false;
}

static void visit_parts_of_loop(Scopes *scopes, Stmt *loop, bool is_time_loop)
{
    visit_children(scopes, loop);
    scopes->time_loops += is_time_loop;
    if (is_time_loop)
        report_progress(&scopes->glue->splice, loop);
    visit_expr(scopes, loop->condition, NULL);
    visit_expr(scopes, loop->step, NULL);
    visit(scopes, loop->body);
    scopes->time_loops -= is_time_loop;
}

/* One host access for a whole loop leaves the loop as gcc would have it. */
static bool instrument_loop(Scopes *scopes, Stmt *loop, const Nodes *nodes)
{
    if (leaves_host(&scopes->roles, nodes) || has_label_or_openmp(nodes))
        return false;
    const Nest *nest = summarise(&scopes->roles, scopes->function, loop);
    if (nest->refusal.reason)
        return false;
    const Touches touches =
        write_touches(scopes->glue, nest, scopes->roles.exposure,
                      (TouchOptions){false, scopes->time_loops > 0, !scopes->is_in_short_loop});
    if (touches.may_decline) {
        enclose(scopes, loop,
                format("int gpcc_is_short = 0; if (gpcc_resident) { %s gpcc_is_short = %s; }",
                       touches.arguments, touches.call));
        scopes->is_in_short_loop = true;
        visit_parts_of_loop(scopes, loop, false);
        scopes->is_in_short_loop = false;
    } else {
        if (touches.call)
            enclose(scopes, loop, touch_text(scopes, touches.arguments, touches.call));
        redirect_heap_calls(scopes, nodes);
    }
    if (touches.call)
        end_enclosure(scopes, loop);
    return true;
}

static void visit_loop(Scopes *scopes, Stmt *loop)
{
    const Nodes nodes = nodes_of_stmt(loop);
    if (instrument_loop(scopes, loop, &nodes))
        return;
    enclose(scopes, loop, "");
    const bool has_guards = open_guards(scopes->glue, scopes->roles.exposure, scopes->function, loop);
    visit_parts_of_loop(scopes, loop, may_offload(&scopes->roles, &nodes));
    if (has_guards)
        close_guards(scopes->glue, loop);
    end_enclosure(scopes, loop);
}

/* When the program ends, what no exit handler can reach need not come back. */
static const char *note_dead_arrays(Scopes *scopes, int offset, const Expr *result)
{
    const Nodes nodes = result ? nodes_of_expr(result) : (Nodes){0};
    const List dead = spared_variables(scopes->roles.exposure, scopes->function, offset, &nodes.expressions);
    Text text = {0};
    FOR_EACH (const Variable, variable, dead)
        if (variable_index < MAX_DEAD_ARRAYS)
            text_print(&text, "gpcc_dead[gpcc_dead_count++] = (void *)%s; ", variable->name);
    return text_string(&text);
}

static void visit_parts(Scopes *scopes, Stmt *statement)
{
    Splice *splice = &scopes->glue->splice;
    const bool is_bare_block = statement->kind == STMT_BLOCK && !statement->has_braces &&
                               statement->span.end > 0 && statement->children.count > 0;
    const bool is_last = statement->kind == STMT_RETURN && scopes->is_ending_main;
    if (is_bare_block || is_last)
        open_at(
            splice, statement->span.begin,
            format("{ %s", is_last ? note_dead_arrays(scopes, statement->span.begin, statement->value) : ""));
    const bool has_guards = open_guards(scopes->glue, scopes->roles.exposure, scopes->function, statement);
    visit_children(scopes, statement);
    if (statement->kind != STMT_CASE)
        visit_expr(scopes, statement->value, statement->kind == STMT_EXPRESSION ? statement : NULL);
    visit_expr(scopes, statement->condition, NULL);
    visit(scopes, statement->body);
    visit(scopes, statement->otherwise);
    if (has_guards)
        close_guards(scopes->glue, statement);
    if (is_bare_block || is_last)
        close_at(splice, statement->span.end, " }");
}

static void visit(Scopes *scopes, Stmt *statement)
{
    if (!statement)
        return;
    const Site *site = map_get(&scopes->site_at, statement);
    if (site) {
        enclose(scopes, statement, RESUME_SCOPE);
        write_site(scopes, site);
        end_enclosure(scopes, statement);
    } else if ((statement->openmp && !statement->openmp->has_one_thread) ||
               statement->kind == STMT_UNSUPPORTED) {
        const char *reason =
            format("it holds %s", statement->openmp ? "an OpenMP construct" : statement->name);
        open_at(&scopes->glue->splice, statement->pragmas_begin,
                format("%s ", escape(scopes, statement->location, 0, NULL, (Objection){reason, NULL})));
    } else if (is_loop(statement)) {
        visit_loop(scopes, statement);
    } else {
        visit_parts(scopes, statement);
    }
}

static bool ends_program(const Unit *unit, const Function *function)
{
    if (function->is_static || function->is_addressed || strcmp(function->name, "main") != 0)
        return false;
    FOR_EACH (const Function, caller, unit->functions) {
        const Nodes nodes = nodes_of_stmt(caller->body);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_CALL && expr->function == function)
                return false;
    }
    return true;
}

static void visit_function(Scopes *scopes, const Function *function)
{
    Glue *glue = scopes->glue;
    scopes->function = function;
    Text start = {0};
    const bool has_scope = opens_scope(&scopes->roles, function);
    scopes->is_ending_main = has_scope && ends_program(glue->unit, function);
    scopes->time_loops = map_get(&scopes->roles.is_in_time_loop, function) &&
                         map_get(&scopes->roles.is_instrumented, function);
    if (scopes->is_ending_main)
        text_line(&glue->preamble,
                  "static void *gpcc_dead[%d];\nstatic long gpcc_dead_count;\n"
                  "static void gpcc_leave_main(const int *gpcc_outer)\n"
                  "{ gpcc_end(0, gpcc_dead, gpcc_dead_count); gpcc_dead_count = 0; }",
                  MAX_DEAD_ARRAYS);
    if (has_scope)
        text_print(&start, " const int gpcc_outer __attribute__((cleanup(%s))) = gpcc_enter();",
                   scopes->is_ending_main ? "gpcc_leave_main" : "gpcc_leave");
    text_print(&start, " const int gpcc_scope = gpcc_in_scope;");
    FOR_EACH (const Variable, parameter, function->parameters)
        if (may_be_on_device(scopes->roles.exposure, parameter))
            text_print(&start, "%s", guard_text(glue, parameter, 0));
    if (function->is_inline && !function->is_static)
        open_at(&glue->splice, function->span.begin, "__attribute__((__always_inline__)) ");
    /* The user's own block may start with '__label__', which must come first. */
    open_at(&glue->splice, function->body->span.begin, format("{%s ", text_string(&start)));
    visit(scopes, function->body);
    const int end = function->body->span.end - 1;
    if (scopes->is_ending_main)
        open_at(&glue->splice, end, note_dead_arrays(scopes, end, NULL));
    close_at(&glue->splice, function->body->span.end, " }");
}

static bool has_landing(const Unit *unit)
{
    const List functions = functions_named_in(unit);
    FOR_EACH (const Function, function, functions)
        if (strstr(function->name, "setjmp") || strstr(function->name, "context"))
            return true;
    return false;
}

void write_scopes(Glue *glue, const List *sites, const TranslateOptions *options)
{
    Scopes scopes = {.glue = glue, .has_landing = has_landing(glue->unit)};
    List loops = {0};
    FOR_EACH (const Site, site, *sites) {
        map_put(&scopes.site_at, site->loop, site);
        list_append(&loops, site->loop);
    }
    if (!options->no_residency) {
        scopes.roles = find_roles(glue->unit, &loops, &options->linkage, options->wraps);
        FOR_EACH (const Function, function, scopes.roles.members)
            visit_function(&scopes, function);
        escape_before_observers(&scopes);
        list_announcing_functions(&scopes);
    }
    write_expectations(glue, &options->linkage);
    scopes.time_loops = 0;
    FOR_EACH (const Site, site, *sites)
        if (!map_get(&scopes.is_written, site))
            write_site(&scopes, site);
}
