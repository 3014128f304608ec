#include "emit/glue/announcements.h"

#include <string.h>

#include "analysis/residency/mpi_calls.h"
#include "analysis/residency/special_calls.h"
#include "analysis/trace/trace.h"
#include "emit/glue/mpi.h"
#include "ir/build.h"
#include "ir/effects.h"
#include "ir/library.h"
#include "support/intern.h"

static const char changes_variables[] = "it changes variables in the midst of calls that may offload";
static const char declares_variables[] = "it declares several variables around a call that may offload";

static const char *list_of(const List *variables, const char *prefix, const char *suffix)
{
    List names = {0};
    FOR_EACH (const Variable, variable, *variables)
        list_append(&names, format("%s%s%s", prefix, variable->name, suffix));
    return join(&names, ", ");
}

const char *escape_text(Scopes *scopes, Location location, const List *spared)
{
    const char *site = define_site(scopes->glue, location, scopes->function->name, false);
    if (spared->count == 0)
        return format("if (gpcc_in_scope | gpcc_resident) gpcc_escape(&%s, 0, 0);", site);
    return format("if (gpcc_in_scope | gpcc_resident) { void *gpcc_spared[] = {%s}; gpcc_escape(&%s, "
                  "gpcc_spared, %d); }",
                  list_of(spared, "(void *)", ""), site, spared->count);
}

static const char *cure_for(const char *reason)
{
    if (strcmp(reason, changes_variables) == 0 || strcmp(reason, declares_variables) == 0)
        return "make the call in a statement of its own, and keep its result in a local variable";
    if (strstr(reason, "through a pointer"))
        return "call a function of this file, in a statement of its own";
    return "move this out of the loop, or run it less often";
}

const char *escape(Scopes *scopes, Location location, int offset, const Nodes *nodes, const char *reason)
{
    const List spared =
        !nodes ? (List){0}
               : spared_variables(scopes->roles.exposure, scopes->function, offset, &nodes->expressions);
    if (scopes->time_loops > 0 && !strstr(reason, "longjmp'") && !strstr(reason, "'MPI_Abort'"))
        remark(location, "all data on the device%s is copied back each time this runs, since %s; %s",
               spared.count > 0 ? format(" but %s", list_of(&spared, "'", "'")) : "", reason,
               cure_for(reason));
    return escape_text(scopes, location, &spared);
}

const char *touch_text(const Scopes *scopes, const char *arguments, const char *call)
{
    return !call ? NULL
                 : format("if (%sgpcc_resident) { %s %s; }",
                          scopes->is_in_short_loop ? "gpcc_is_short && " : "", arguments, call);
}

/* A callee that cannot be summed up at its call, or only as going all over an array, may still announce its
   accesses one by one. */
static Nest *summarise_with_help(Scopes *scopes, Stmt *statement, const Nodes *nodes)
{
    Roles *roles = &scopes->roles;
    Nest *nest = summarise(roles, scopes->function, statement);
    const bool is_refused = nest->refusal.reason != NULL;
    if (!is_refused && !(scopes->time_loops > 0 && is_coarse(nest, roles->exposure)))
        return nest;
    bool has_looked = false;
    FOR_EACH (const Expr, expr, nodes->expressions) {
        if (expr->kind != EXPR_CALL || !expr->function->body)
            continue;
        Stmt *call = new_evaluate((Expr *)expr);
        call->span = expr->span;
        const Nest *alone = summarise(roles, scopes->function, call);
        has_looked = true;
        if (alone->refusal.reason ||
            (!is_refused && !map_get(&roles->is_hot, expr->function) && is_coarse(alone, roles->exposure)))
            recruit(roles, expr->function);
    }
    /* Only the latest summary's symbols are alive. */
    return has_looked ? summarise(roles, scopes->function, statement) : nest;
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
    text_print(&text, "%s", RESUME_SCOPE);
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
        if (scopes->time_loops > 0 && list_add_unique(&scopes->remarked, call->function))
            remark(call->location,
                   "data stays on the device across '%s' only if the file that defines it has a 'gp' pragma; "
                   "if it has none, put '#pragma gp routine' above a declaration there",
                   call->function->name);
        text_print(&text, " if (!&%s) gpcc_escape(&%s, 0, 0);", marker,
                   define_site(scopes->glue, location, scopes->function->name, false));
    }
    return text_string(&text);
}

static Span span_of_name(const Scopes *scopes, const Expr *call)
{
    const char *text = scopes->glue->unit->text + call->span.begin;
    const int begin = call->span.begin + (int)(strstr(text, call->function->name) - text);
    return (Span){begin, begin + (int)strlen(call->function->name)};
}

void redirect_heap_calls(Scopes *scopes, const Nodes *nodes)
{
    FOR_EACH (const Expr, call, nodes->expressions)
        if (call->kind == EXPR_CALL && is_heap_function(call->function))
            replace_span(&scopes->glue->splice, span_of_name(scopes, call),
                         format("gpcc_%s", call->function->name));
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

/* In 'qsort(..., compare)', the call is what the user should hear of, not its argument. */
static const char *reason_to_escape(const Scopes *scopes, const Nest *nest, const Nodes *nodes)
{
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (is_opaque_call(&scopes->roles, expr) && expr->function->kind != FUNCTION_INDIRECT)
            return format("it calls '%s', whose effects are not known", expr->function->name);
    return nest->refusal.reason;
}

/* 'may_copy' says that the caller has a place for declarations. */
static Announcement announce(Scopes *scopes, Stmt *statement, bool may_copy)
{
    const Nodes nodes = nodes_of_stmt(statement);
    Nest *nest = summarise_with_help(scopes, statement, &nodes);
    const List calls = announcing_calls(scopes, &nodes);
    const bool is_repeated = calls.count > 0 && !is_just_a_call(statement, &calls);
    if ((calls.count > 0 && hides_its_calls(&nodes)) ||
        (is_repeated && changes_variables_midway(&nodes, &calls, may_copy)))
        refuse(&nest->refusal, "%s", changes_variables);
    if (nest->refusal.reason)
        return (Announcement){.before = escape(scopes, statement->location, statement->span.begin, &nodes,
                                               reason_to_escape(scopes, nest, &nodes))};

    const Touches written = write_touches(scopes->glue, nest, scopes->roles.exposure,
                                          (TouchOptions){is_repeated, scopes->time_loops > 0, false});
    const bool needs_copies = is_repeated && written.call && changes_variables_midway(&nodes, &calls, false);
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

/* Opens an announcement of what the call's operands touch. False, with nothing written, if it cannot. */
static bool announce_operands(Scopes *scopes, const Expr *expr, const Expr *call)
{
    Stmt *operands = new_block();
    operands->span = expr->span;
    operands->location = expr->location;
    for (int i = 0; i < call->operand_count; i++)
        append_stmt(operands, new_evaluate(call->operands[i]));
    const Nodes nodes = nodes_of_stmt(operands);
    if (leaves_host(&scopes->roles, &nodes) || hides_its_calls(&nodes))
        return false;
    const Nest *nest = summarise(&scopes->roles, scopes->function, operands);
    if (nest->refusal.reason)
        return false;
    const Touches written = write_touches(scopes->glue, nest, scopes->roles.exposure,
                                          (TouchOptions){false, scopes->time_loops > 0, false});
    const char *touches = touch_text(scopes, written.arguments, written.call);
    open_at(&scopes->glue->splice, expr->span.begin,
            format("(({ %s %s }), ", touches ? touches : "", RESUME_SCOPE));
    redirect_heap_calls(scopes, &nodes);
    return true;
}

static void redirect_bulk_call(Scopes *scopes, const Expr *call)
{
    const Span name = span_of_name(scopes, call);
    const char *text = scopes->glue->unit->text;
    const bool is_fill = find_library_function(call->function)->kind == LIBRARY_FILL;
    replace_span(&scopes->glue->splice, name, is_fill ? "gpcc_memset" : "gpcc_memmove");
    open_at(&scopes->glue->splice, (int)(strchr(text + name.end, '(') - text) + 1,
            format("&%s, ", define_site(scopes->glue, call->location, scopes->function->name, false)));
}

/* Where the pointer leads is known only at run time. */
static void test_callee(Scopes *scopes, const Expr *call, const List *callees)
{
    if (scopes->callbacks.count == 0)
        text_line(&scopes->glue->preamble, "static int gpcc_is_announcing(void (*)(void));");
    FOR_EACH (const Function, callee, *callees)
        list_add_unique(&scopes->callbacks, callee);
    const Nodes nodes = nodes_of_expr(call);
    const List spared =
        spared_variables(scopes->roles.exposure, scopes->function, call->span.begin, &nodes.expressions);
    const Span pointer = indirect_call_in(call)->operands[0]->span;
    open_at(&scopes->glue->splice, pointer.begin, "({ __auto_type gpcc_callee = ");
    close_at(&scopes->glue->splice, pointer.end,
             format("; if (!gpcc_is_announcing((void (*)(void))gpcc_callee)) { %s } gpcc_callee; })",
                    escape_text(scopes, call->location, &spared)));
}

void write_callback_test(Scopes *scopes)
{
    List tests = {0};
    FOR_EACH (const Function, callback, scopes->callbacks)
        list_append(&tests, format("gpcc_callee == (void (*)(void))%s", callback->name));
    if (tests.count > 0)
        text_line(&scopes->glue->output,
                  "\nstatic int gpcc_is_announcing(void (*gpcc_callee)(void))\n{\n    return %s;\n}",
                  join(&tests, " || "));
}

/* An expression that is one call which answers for itself, so that only its operands need announcing. */
static bool visit_special_call(Scopes *scopes, const Expr *expr)
{
    Roles *roles = &scopes->roles;
    const Expr *call = sole_call(roles->exposure, expr);
    if (!call || scopes->is_in_short_loop)
        return false;
    const bool is_bulk =
        map_get(&roles->may_leave_data, scopes->function) && is_bulk_call(roles->exposure, call);
    List callees = {0};
    const List candidates = targets_of_call(call);
    FOR_EACH (const Function, candidate, candidates)
        if (map_get(&roles->announces, candidate) || (scopes->time_loops > 0 && recruit(roles, candidate)))
            list_append(&callees, candidate);
    if ((!is_bulk && callees.count == 0) ||
        !announce_operands(scopes, expr, is_bulk ? call : indirect_call_in(call)))
        return false;
    if (is_bulk)
        redirect_bulk_call(scopes, call);
    if (callees.count > 0)
        test_callee(scopes, call, &callees);
    close_at(&scopes->glue->splice, expr->span.end, ")");
    return true;
}

void visit_expr(Scopes *scopes, Expr *expr, const Stmt *whole)
{
    if (!expr || expr->span.end == 0)
        return;
    const Nodes nodes = nodes_of_expr(expr);
    if (is_local_arithmetic(&nodes) || visit_special_call(scopes, expr))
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
        if (declaration->kind != STMT_DECLARE || variable->extent || declaration->length ||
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
            (Announcement){.before = escape(scopes, group->location, offset, NULL, declares_variables)};
    if (announcement.before)
        open_at(&scopes->glue->splice, offset, format("%s ", announcement.before));
    if (announcement.touches)
        announce_after_calls(scopes, &announcement.calls, announcement.touches);
}

int visit_declaration(Scopes *scopes, const Stmt *parent, int first)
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
