/* Before each piece of host code comes one of two things: what it touches, or an escape.
   An escape clears gpcc_in_scope, which is set again only where the host is about to be left. */
#include "emit/glue/scopes.h"

#include <string.h>

#include "analysis/residency/mpi_calls.h"
#include "analysis/residency/roles.h"
#include "analysis/trace/trace.h"
#include "emit/glue/mpi.h"
#include "ir/build.h"
#include "support/intern.h"

typedef struct {
    Glue *glue;
    Roles roles;
    Map site_at;    /* from Stmt to Site */
    Map is_written; /* of Site */
    const Function *function;
    int time_loops; /* around the code at hand: host loops that hold offloaded ones */
} Scopes;

static const char resume[] = "gpcc_in_scope = gpcc_scope;";

static void visit(Scopes *scopes, Stmt *statement);

static void write_site(Scopes *scopes, const Site *site)
{
    write_call_site(scopes->glue, site->loop, site->directive, site->launch, site->is_open);
    map_put(&scopes->is_written, site, site);
}

/* Without the code's nodes, nothing is spared. */
static const char *escape(Scopes *scopes, Location location, int offset, const Nodes *nodes,
                          const char *reason)
{
    const List spared =
        !nodes ? (List){0}
               : spared_variables(scopes->roles.exposure, scopes->function, offset, &nodes->expressions);
    if (scopes->time_loops > 0)
        remark(location,
               "data on the device%s is copied back here each time, since %s; move this out of the loop, or "
               "run it less often",
               spared.count > 0 ? " that this could reach" : "", reason);
    const char *site = define_site(scopes->glue, location, scopes->function->name, false);
    List names = {0};
    FOR_EACH (const Variable, variable, spared)
        list_append(&names, format("(void *)%s", variable->name));
    if (names.count == 0)
        return format("if (gpcc_in_scope | gpcc_resident) gpcc_escape(&%s, 0, 0);", site);
    return format("if (gpcc_in_scope | gpcc_resident) { void *gpcc_spared[] = {%s}; gpcc_escape(&%s, "
                  "gpcc_spared, %d); }",
                  join(&names, ", "), site, names.count);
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

/* After a call, the accesses are announced again, which takes the variables to be as they were. */
static bool changes_variables_midway(const Nodes *nodes, const List *calls)
{
    FOR_EACH (const Expr, expr, nodes->expressions) {
        const bool is_write = expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE;
        if (expr->kind == EXPR_BLOCK || (expr->kind == EXPR_CALL && expr->span.end == 0))
            return true;
        FOR_EACH (const Expr, call, *calls)
            if (is_write && !(expr->operands[1]->span.begin <= call->span.begin &&
                              call->span.end <= expr->operands[1]->span.end))
                return true;
    }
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

static Announcement announce(Scopes *scopes, Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    Nest *nest = summarise_with_help(scopes, statement, &nodes);
    const List calls = announcing_calls(scopes, &nodes);
    if (calls.count > 0 && changes_variables_midway(&nodes, &calls))
        refuse(&nest->refusal, "it changes variables in the midst of calls that may offload");
    if (nest->refusal.reason)
        return (Announcement){.before = escape(scopes, statement->location, statement->span.begin, &nodes,
                                               nest->refusal.reason)};

    const bool is_repeated = calls.count > 0 && !is_just_a_call(statement, &calls);
    const char *touches = write_touches(scopes->glue, nest, scopes->roles.exposure,
                                        (TouchOptions){is_repeated, scopes->time_loops > 0});
    redirect_heap_calls(scopes, &nodes);
    if (calls.count == 0)
        return (Announcement){.before = touches};
    const char *before =
        format("%s %s", touches ? touches : "", before_calls(scopes, &calls, statement->location));
    return (Announcement){before, is_repeated ? touches : NULL, calls};
}

static void visit_expr(Scopes *scopes, Expr *expr)
{
    if (!expr || expr->span.end == 0)
        return;
    Stmt *statement = new_evaluate(expr);
    statement->span = expr->span;
    const Announcement announcement = announce(scopes, statement);
    if (!announcement.before)
        return;
    open_at(&scopes->glue->splice, expr->span.begin, format("(({ %s }), ", announcement.before));
    if (announcement.touches)
        announce_after_calls(scopes, &announcement.calls, announcement.touches);
    close_at(&scopes->glue->splice, expr->span.end, ")");
}

static const char *guard_text(const Variable *variable, int offset)
{
    return format(
        " const struct gpcc_local gpcc_local_%s_%d __attribute__((cleanup(gpcc_drop))) = {&%s, sizeof %s};",
        variable->name, offset, variable->name, variable->name);
}

/* The declarators of one declaration, from 'first' on. Returns how many there are. */
static int visit_declaration(Scopes *scopes, const List *siblings, int first, int offset)
{
    Stmt *group = new_block();
    const Stmt *head = siblings->items[first];
    group->span = head->span;
    group->location = head->location;
    for (int i = first;
         i < siblings->count && ((const Stmt *)siblings->items[i])->span.begin == head->span.begin; i++)
        append_stmt(group, siblings->items[i]);
    if (head->span.end == 0)
        return group->children.count;

    Announcement announcement = announce(scopes, group);
    /* An earlier declarator is not in scope where the accesses would be announced again. */
    if (announcement.touches && group->children.count > 1)
        announcement =
            (Announcement){.before = escape(scopes, head->location, offset, NULL,
                                            "it declares several variables around a call that may offload")};
    if (announcement.before)
        open_at(&scopes->glue->splice, offset, format("%s ", announcement.before));
    if (announcement.touches)
        announce_after_calls(scopes, &announcement.calls, announcement.touches);
    FOR_EACH (const Stmt, declaration, group->children)
        if (may_be_on_device(scopes->roles.exposure, declaration->variable))
            close_at(&scopes->glue->splice, head->span.end,
                     guard_text(declaration->variable, head->span.begin));
    return group->children.count;
}

static void visit_children(Scopes *scopes, const Stmt *parent)
{
    for (int i = 0; i < parent->children.count;) {
        Stmt *child = parent->children.items[i];
        if (child->kind == STMT_DECLARE) {
            i += visit_declaration(scopes, &parent->children, i,
                                   parent->kind == STMT_FOR ? parent->pragmas_begin : child->span.begin);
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

/* One announcement for a whole loop leaves the loop as gcc would have it. */
static bool announce_loop(Scopes *scopes, Stmt *loop, const Nodes *nodes)
{
    if (leaves_host(&scopes->roles, nodes) || has_entry_or_team(nodes))
        return false;
    const Nest *nest = summarise(&scopes->roles, scopes->function, loop);
    if (nest->refusal.reason)
        return false;
    const char *touches = write_touches(scopes->glue, nest, scopes->roles.exposure,
                                        (TouchOptions){false, scopes->time_loops > 0});
    if (touches)
        enclose(scopes, loop, touches);
    redirect_heap_calls(scopes, nodes);
    if (touches)
        end_enclosure(scopes, loop);
    return true;
}

static void visit_loop(Scopes *scopes, Stmt *loop)
{
    const Nodes nodes = nodes_of_stmt(loop);
    if (announce_loop(scopes, loop, &nodes))
        return;
    const int is_time_loop = leaves_host(&scopes->roles, &nodes);
    enclose(scopes, loop, "");
    visit_children(scopes, loop);
    scopes->time_loops += is_time_loop;
    visit_expr(scopes, loop->condition);
    visit_expr(scopes, loop->step);
    visit(scopes, loop->body);
    scopes->time_loops -= is_time_loop;
    end_enclosure(scopes, loop);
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
        const bool needs_braces = statement->kind == STMT_BLOCK && !statement->has_braces &&
                                  statement->span.end > 0 && statement->children.count > 0;
        if (needs_braces)
            open_at(&scopes->glue->splice, statement->span.begin, "{ ");
        visit_children(scopes, statement);
        if (statement->kind != STMT_CASE)
            visit_expr(scopes, statement->value);
        visit_expr(scopes, statement->condition);
        visit(scopes, statement->body);
        visit(scopes, statement->otherwise);
        if (needs_braces)
            close_at(&scopes->glue->splice, statement->span.end, " }");
    }
}

static void visit_function(Scopes *scopes, const Function *function)
{
    Glue *glue = scopes->glue;
    scopes->function = function;
    Text start = {0};
    if (opens_scope(&scopes->roles, function))
        text_print(&start, " const int gpcc_outer __attribute__((cleanup(gpcc_leave))) = gpcc_enter();");
    text_print(&start, " const int gpcc_scope = gpcc_in_scope;");
    FOR_EACH (const Variable, parameter, function->parameters)
        if (may_be_on_device(scopes->roles.exposure, parameter))
            text_print(&start, "%s", guard_text(parameter, 0));
    /* The user's own block may start with '__label__', which must come first. */
    open_at(&glue->splice, function->body->span.begin, format("{%s ", text_string(&start)));
    visit(scopes, function->body);
    close_at(&glue->splice, function->body->span.end, " }");
    if (!function->is_static)
        text_line(&glue->output,
                  "__attribute__((weak, visibility(\"hidden\"))) const char gpcc_announces_%s = 1;",
                  function->name);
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
    }
    FOR_EACH (const Site, site, *sites)
        if (!map_get(&scopes.is_written, site))
            write_site(&scopes, site);
}
