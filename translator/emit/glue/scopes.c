/* Before each piece of host code comes one of two things: what it touches, or an escape.
   An escape clears gpcc_in_scope, which is set again only where the host is about to be left. */
#include "emit/glue/scopes.h"

#include <string.h>

#include "analysis/residency/mpi_calls.h"
#include "analysis/residency/roles.h"
#include "analysis/trace/trace.h"
#include "emit/glue/mpi.h"
#include "ir/build.h"
#include "ir/library.h"
#include "support/intern.h"

enum {
    MAX_DEAD_ARRAYS = 64
};

typedef struct {
    Glue *glue;
    Roles roles;
    Map site_at;    /* from Stmt to Site */
    Map is_written; /* of Site */
    const Function *function;
    int time_loops;        /* around the code at hand: host loops that hold offloaded ones */
    bool is_in_short_loop; /* its statements announce only where the loop as a whole has declined to */
    bool is_ending_main;   /* the function is 'main', and leaving it ends the program */
} Scopes;

static const char resume[] = "gpcc_in_scope = gpcc_scope;";

static void visit(Scopes *scopes, Stmt *statement);

static void write_site(Scopes *scopes, const Site *site)
{
    write_call_site(scopes->glue, site->loop, site->directive, site->launch, site->is_open);
    map_put(&scopes->is_written, site, site);
}

static const char *list_of(const List *variables, const char *prefix, const char *suffix)
{
    List names = {0};
    FOR_EACH (const Variable, variable, *variables)
        list_append(&names, format("%s%s%s", prefix, variable->name, suffix));
    return join(&names, ", ");
}

static const char *escape_text(Scopes *scopes, Location location, const List *spared)
{
    const char *site = define_site(scopes->glue, location, scopes->function->name, false);
    if (spared->count == 0)
        return format("if (gpcc_in_scope | gpcc_resident) gpcc_escape(&%s, 0, 0);", site);
    return format("if (gpcc_in_scope | gpcc_resident) { void *gpcc_spared[] = {%s}; gpcc_escape(&%s, "
                  "gpcc_spared, %d); }",
                  list_of(spared, "(void *)", ""), site, spared->count);
}

/* Without the code's nodes, nothing is spared. */
static const char *escape(Scopes *scopes, Location location, int offset, const Nodes *nodes,
                          const char *reason)
{
    const List spared =
        !nodes ? (List){0}
               : spared_variables(scopes->roles.exposure, scopes->function, offset, &nodes->expressions);
    if (scopes->time_loops > 0 && !strstr(reason, "longjmp'"))
        remark(location,
               "all data on the device%s is copied back each time this runs, since %s; move this out of the "
               "loop, or run it less often",
               spared.count > 0 ? format(" but %s", list_of(&spared, "'", "'")) : "", reason);
    return escape_text(scopes, location, &spared);
}

/* NULL if there is nothing to announce. */
static const char *touch_text(const Scopes *scopes, const char *arguments, const char *call)
{
    return !call ? NULL
                 : format("if (%sgpcc_resident) { %s %s; }",
                          scopes->is_in_short_loop ? "gpcc_is_short && " : "", arguments, call);
}

/* A callee that cannot be summed up at its call may still announce its accesses one by one. */
static Nest *summarise_with_help(Scopes *scopes, Stmt *statement, const Nodes *nodes)
{
    Nest *nest = summarise(&scopes->roles, scopes->function, statement);
    bool has_recruited = false;
    FOR_EACH (const Expr, expr, nodes->expressions) {
        if (!nest->refusal.reason || expr->kind != EXPR_CALL || !expr->function->body)
            continue;
        Stmt *alone = new_evaluate((Expr *)expr);
        alone->span = expr->span;
        if (summarise(&scopes->roles, scopes->function, alone)->refusal.reason)
            has_recruited |= recruit(&scopes->roles, expr->function);
    }
    return has_recruited ? summarise(&scopes->roles, scopes->function, statement) : nest;
}

static List announcing_calls(const Scopes *scopes, const Nodes *nodes)
{
    List calls = {0};
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (expr->kind == EXPR_CALL && map_get(&scopes->roles.announces, expr->function))
            list_append(&calls, expr);
    return calls;
}

/* After a call, the accesses are announced again, which takes the variables to be as they were. Plain local
   variables may change, if copies of them were made at the start. */
static bool changes_variables_midway(const Nodes *nodes, const List *calls, bool has_copies)
{
    FOR_EACH (const Expr, expr, nodes->expressions) {
        if (expr->kind != EXPR_ASSIGN && expr->kind != EXPR_UPDATE)
            continue;
        const Variable *variable =
            expr->operands[0]->kind == EXPR_VARIABLE ? expr->operands[0]->variable : NULL;
        if (has_copies && variable && variable->storage == STORAGE_AUTOMATIC && !variable->is_addressed &&
            is_scalar(variable->type))
            continue;
        FOR_EACH (const Expr, call, *calls)
            if (!(expr->operands[1]->span.begin <= call->span.begin &&
                  call->span.end <= expr->operands[1]->span.end))
                return true;
    }
    return false;
}

static bool hides_its_calls(const Nodes *nodes)
{
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (expr->kind == EXPR_BLOCK || (expr->kind == EXPR_CALL && expr->span.end == 0))
            return true;
    return false;
}

static const char *before_calls(Scopes *scopes, const List *calls, Location location)
{
    Text text = {0};
    text_print(&text, "%s", resume);
    FOR_EACH (const Expr, call, *calls) {
        if (find_mpi_call(call->function))
            redirect_mpi_call(scopes->glue, scopes->function, call);
        if (call->function->body || find_mpi_call(call->function))
            continue;
        const char *marker = intern(format("gpcc_announces_%s", call->function->name));
        if (!map_get(&scopes->glue->is_declared, marker))
            text_line(&scopes->glue->preamble,
                      "extern const char %s __attribute__((weak, visibility(\"hidden\")));", marker);
        map_put(&scopes->glue->is_declared, marker, marker);
        text_print(&text, " if (!&%s) gpcc_escape(&%s, 0, 0);", marker,
                   define_site(scopes->glue, location, scopes->function->name, false));
    }
    return text_string(&text);
}

static void redirect_heap_calls(Scopes *scopes, const Nodes *nodes)
{
    FOR_EACH (const Expr, call, nodes->expressions) {
        if (call->kind != EXPR_CALL || !is_heap_function(call->function))
            continue;
        const char *text = scopes->glue->unit->text + call->span.begin;
        const int begin = call->span.begin + (int)(strstr(text, call->function->name) - text);
        replace_span(&scopes->glue->splice, (Span){begin, begin + (int)strlen(call->function->name)},
                     format("gpcc_%s", call->function->name));
    }
}

static void announce_after_calls(Scopes *scopes, const List *calls, const char *touches)
{
    Splice *splice = &scopes->glue->splice;
    FOR_EACH (const Expr, call, *calls) {
        const bool is_void = call->type->kind == TYPE_VOID;
        open_at(splice, call->span.begin, is_void ? "({ " : "({ __auto_type gpcc_returned = ");
    }
    for (int i = calls->count - 1; i >= 0; i--) {
        const Expr *call = calls->items[i];
        close_at(splice, call->span.end,
                 format("; %s %s})", touches, call->type->kind == TYPE_VOID ? "" : "gpcc_returned; "));
    }
}

/* Code without statements of its own: an expression, or a declaration. */
typedef struct {
    const char *before;  /* statements; or NULL */
    const char *touches; /* to repeat after each call in 'calls' */
    List calls;
    const char *copies; /* declarations that both need; or NULL */
} Announcement;

static bool is_just_a_call(const Stmt *statement, const List *calls)
{
    const Expr *value = statement->kind == STMT_BLOCK && statement->children.count == 1
                            ? ((const Stmt *)statement->children.items[0])->value
                            : statement->value;
    if (value && value->kind == EXPR_ASSIGN && value->operands[0]->kind == EXPR_VARIABLE &&
        !value->operands[0]->variable->is_addressed && is_scalar(value->type) &&
        value->operands[0]->variable->storage != STORAGE_EXTERNAL)
        value = value->operands[1];
    return value && calls->count == 1 && without_conversions(value) == calls->items[0];
}

/* 'may_copy' says that the caller has a place for declarations. */
static Announcement announce(Scopes *scopes, Stmt *statement, bool may_copy)
{
    const Nodes nodes = nodes_of_stmt(statement);
    Nest *nest = summarise_with_help(scopes, statement, &nodes);
    const List calls = announcing_calls(scopes, &nodes);
    if (calls.count > 0 && (hides_its_calls(&nodes) || changes_variables_midway(&nodes, &calls, may_copy)))
        refuse(&nest->refusal, "it changes variables in the midst of calls that may offload");
    if (nest->refusal.reason)
        return (Announcement){.before = escape(scopes, statement->location, statement->span.begin, &nodes,
                                               nest->refusal.reason)};

    const bool is_repeated = calls.count > 0 && !is_just_a_call(statement, &calls);
    const Touches written = write_touches(scopes->glue, nest, scopes->roles.exposure,
                                          (TouchOptions){is_repeated, scopes->time_loops > 0, false});
    const bool needs_copies = written.call && changes_variables_midway(&nodes, &calls, false);
    const char *touches = touch_text(scopes, needs_copies ? "" : written.arguments, written.call);
    redirect_heap_calls(scopes, &nodes);
    if (calls.count == 0)
        return (Announcement){.before = touches};
    const char *before =
        format("%s %s", touches ? touches : "", before_calls(scopes, &calls, statement->location));
    return (Announcement){before, is_repeated ? touches : NULL, calls,
                          needs_copies ? written.arguments : NULL};
}

/* Operands that are evaluated one after the other can each announce for themselves. */
static bool is_best_split(const Scopes *scopes, const Expr *expr)
{
    const bool is_logical = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);
    if (expr->kind != EXPR_COMMA && !is_logical)
        return false;
    const Nodes nodes = nodes_of_expr(expr);
    return expr->operands[0]->span.end > 0 && expr->operands[0]->span.end <= expr->operands[1]->span.begin &&
           leaves_host(&scopes->roles, &nodes);
}

/* 'whole' is the statement that consists of this expression, or NULL. */
static void visit_expr(Scopes *scopes, Expr *expr, const Stmt *whole)
{
    if (!expr || expr->span.end == 0)
        return;
    if (is_best_split(scopes, expr)) {
        visit_expr(scopes, expr->operands[0], NULL);
        visit_expr(scopes, expr->operands[1], NULL);
        return;
    }
    Splice *splice = &scopes->glue->splice;
    Stmt *statement = new_evaluate(expr);
    statement->span = expr->span;
    const Announcement announcement = announce(scopes, statement, whole != NULL);
    if (!announcement.before)
        return;
    if (whole && announcement.copies)
        open_at(splice, whole->span.begin, format("{ %s ", announcement.copies));
    open_at(splice, expr->span.begin, format("(({ %s }), ", announcement.before));
    if (announcement.touches)
        announce_after_calls(scopes, &announcement.calls, announcement.touches);
    close_at(splice, expr->span.end, ")");
    if (whole && announcement.copies)
        close_at(splice, whole->span.end, " }");
}

/* As in 'double a = f(), b = x[0];', where each initializer can announce for itself. */
static bool has_separate_values(const Scopes *scopes, const Stmt *group)
{
    FOR_EACH (const Stmt, declaration, group->children) {
        const Variable *variable = declaration->variable;
        const Expr *value = declaration->value;
        if (declaration->kind != STMT_DECLARE || variable->spelling || declaration->length ||
            may_be_on_device(scopes->roles.exposure, variable))
            return false;
        if (value && (!is_scalar(variable->type) || value->span.end == 0 ||
                      scopes->glue->unit->text[value->span.begin] == '{'))
            return false;
    }
    return true;
}

static void announce_declaration(Scopes *scopes, Stmt *group, int offset)
{
    const Nodes nodes = nodes_of_stmt(group);
    if (group->children.count > 1 && leaves_host(&scopes->roles, &nodes) &&
        has_separate_values(scopes, group)) {
        FOR_EACH (const Stmt, declaration, group->children)
            visit_expr(scopes, declaration->value, NULL);
        return;
    }
    Announcement announcement = announce(scopes, group, false);
    /* An earlier declarator is not in scope where the accesses would be announced again. */
    if (announcement.touches && group->children.count > 1)
        announcement =
            (Announcement){.before = escape(scopes, group->location, offset, NULL,
                                            "it declares several variables around a call that may offload")};
    if (announcement.before)
        open_at(&scopes->glue->splice, offset, format("%s ", announcement.before));
    if (announcement.touches)
        announce_after_calls(scopes, &announcement.calls, announcement.touches);
}

/* The declarators of one declaration, from child 'first' on. Returns how many there are. */
static int visit_declaration(Scopes *scopes, const Stmt *parent, int first)
{
    const List *siblings = &parent->children;
    Stmt *group = new_block();
    const Stmt *head = siblings->items[first];
    group->span = head->span;
    group->location = head->location;
    for (int i = first;
         i < siblings->count && ((const Stmt *)siblings->items[i])->span.begin == head->span.begin; i++)
        append_stmt(group, siblings->items[i]);
    if (head->span.end == 0)
        return group->children.count;

    announce_declaration(scopes, group, parent->kind == STMT_FOR ? parent->pragmas_begin : head->span.begin);
    FOR_EACH (const Stmt, declaration, group->children)
        if (declaration->kind == STMT_DECLARE &&
            may_be_on_device(scopes->roles.exposure, declaration->variable))
            guard_declaration(scopes->glue, scopes->function, parent, declaration);
    return group->children.count;
}

static void visit_children(Scopes *scopes, const Stmt *parent)
{
    for (int i = 0; i < parent->children.count;) {
        Stmt *child = parent->children.items[i];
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

static bool has_entry_or_team(const Nodes *nodes)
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
    visit_expr(scopes, loop->condition, NULL);
    visit_expr(scopes, loop->step, NULL);
    visit(scopes, loop->body);
    scopes->time_loops -= is_time_loop;
}

/* One announcement for a whole loop leaves the loop as gcc would have it. */
static bool announce_loop(Scopes *scopes, Stmt *loop, const Nodes *nodes)
{
    if (leaves_host(&scopes->roles, nodes) || has_entry_or_team(nodes))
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
    if (announce_loop(scopes, loop, &nodes))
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
        enclose(scopes, statement, resume);
        write_site(scopes, site);
        end_enclosure(scopes, statement);
    } else if (statement->openmp || statement->kind == STMT_UNSUPPORTED) {
        const char *reason =
            format("it holds %s", statement->openmp ? "an OpenMP construct" : statement->name);
        open_at(&scopes->glue->splice, statement->pragmas_begin,
                format("%s ", escape(scopes, statement->location, 0, NULL, reason)));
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
    scopes->time_loops =
        map_get(&scopes->roles.is_in_time_loop, function) && map_get(&scopes->roles.announces, function);
    if (scopes->is_ending_main)
        text_line(&glue->preamble,
                  "static void *gpcc_dead[%d];\nstatic long gpcc_dead_count;\n"
                  "static void gpcc_leave_main(const int *gpcc_outer)\n"
                  "{ gpcc_escape(0, gpcc_dead, gpcc_dead_count); gpcc_dead_count = 0; }",
                  MAX_DEAD_ARRAYS);
    if (has_scope)
        text_print(&start, " const int gpcc_outer __attribute__((cleanup(%s))) = gpcc_enter();",
                   scopes->is_ending_main ? "gpcc_leave_main" : "gpcc_leave");
    text_print(&start, " const int gpcc_scope = gpcc_in_scope;");
    FOR_EACH (const Variable, parameter, function->parameters)
        if (may_be_on_device(scopes->roles.exposure, parameter))
            text_print(&start, "%s", guard_text(glue, parameter, 0));
    /* The user's own block may start with '__label__', which must come first. */
    open_at(&glue->splice, function->body->span.begin, format("{%s ", text_string(&start)));
    visit(scopes, function->body);
    const int end = function->body->span.end - 1;
    if (scopes->is_ending_main)
        open_at(&glue->splice, end, note_dead_arrays(scopes, end, NULL));
    close_at(&glue->splice, function->body->span.end, " }");
    if (!function->is_static)
        text_line(&glue->output,
                  "__attribute__((weak, visibility(\"hidden\"))) const char gpcc_announces_%s = 1;",
                  function->name);
}

/* A summary takes 'exit' to touch nothing, so that a check for errors costs nothing until it fails. */
static void escape_before_exits(Scopes *scopes)
{
    List functions = list_copy(&scopes->roles.members);
    FOR_EACH (const Function, function, functions) {
        scopes->function = function;
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Expr, call, nodes.expressions) {
            if (call->kind != EXPR_CALL)
                continue;
            if (call->function->body)
                list_add_unique(&functions, call->function);
            if (find_library_function(call->function) != library_function_named("exit"))
                continue;
            const Nodes own = nodes_of_expr(call);
            const List spared =
                spared_variables(scopes->roles.exposure, function, call->span.begin, &own.expressions);
            open_at(&scopes->glue->splice, call->span.begin,
                    format("(({ %s }), ", escape_text(scopes, call->location, &spared)));
            close_at(&scopes->glue->splice, call->span.end, ")");
        }
    }
}

void write_scopes(Glue *glue, const List *sites, const TranslateOptions *options)
{
    Scopes scopes = {.glue = glue};
    List loops = {0};
    FOR_EACH (const Site, site, *sites) {
        map_put(&scopes.site_at, site->loop, site);
        list_append(&loops, site->loop);
    }
    if (!options->no_residency) {
        scopes.roles = find_roles(glue->unit, &loops, options->has_companions, options->wraps);
        FOR_EACH (const Function, function, scopes.roles.members)
            visit_function(&scopes, function);
        escape_before_exits(&scopes);
    }
    FOR_EACH (const Site, site, *sites)
        if (!map_get(&scopes.is_written, site))
            write_site(&scopes, site);
}
