#include "backend/host/host_accesses.h"

#include <string.h>

#include "analysis/mpi_calls.h"
#include "analysis/trace/trace.h"
#include "backend/host/callees.h"
#include "backend/host/mpi.h"
#include "ir/build.h"
#include "ir/effects.h"
#include "ir/library.h"
#include "residency/special_calls.h"
#include "support/intern.h"

static const char own_statement[] =
    "make the call in a statement of its own, and keep its result in a local variable";

const char *list_of(const List *variables, const char *prefix, const char *suffix)
{
    List names = {0};
    FOR_EACH (const Variable, variable, *variables)
        list_append(&names, format("%s%s%s", prefix, variable->name, suffix));
    return join(&names, ", ");
}

const char *escape_through(Scopes *scopes, const char *function, Location location, const List *spared)
{
    const char *site = define_site(scopes->glue, location, scopes->function->name, false);
    if (spared->count == 0)
        return format("if (gpcc_in_scope | gpcc_resident) %s(&%s, 0, 0);", function, site);
    return format(
        "if (gpcc_in_scope | gpcc_resident) { void *gpcc_spared[] = {%s}; %s(&%s, gpcc_spared, %d); }",
        list_of(spared, "(void *)", ""), function, site, spared->count);
}

const char *escape_text(Scopes *scopes, Location location, const List *spared)
{
    return escape_through(scopes, "gpcc_escape", location, spared);
}

/* Then it runs at most once in a time loop. */
static bool never_returns(const Nodes *nodes)
{
    FOR_EACH (const Expr, expr, nodes->expressions)
        if (expr->kind == EXPR_CALL && is_one_of(expr->function, "*longjmp MPI_Abort "))
            return true;
    return false;
}

const char *escape(Scopes *scopes, Location location, int offset, const Nodes *nodes, Objection cause)
{
    const List spared =
        !nodes ? (List){0}
               : spared_variables(scopes->roles.exposure, scopes->function, offset, &nodes->expressions);
    if (scopes->time_loops > 0 && !(nodes && never_returns(nodes)))
        remark(location, "all data on the device%s is copied back each time this runs, since %s; %s",
               spared.count > 0 ? format(" but %s", list_of(&spared, "'", "'")) : "", cause.what,
               cause.cure ? cause.cure : "move this out of the loop, or run it less often");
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
    return has_looked ? summarise(roles, scopes->function, statement) : nest;
}

/* Of Expr, outer ones first. A call through a pointer is here as the node that has its text. */
static List instrumented_calls(const Scopes *scopes, const Nodes *nodes)
{
    List calls = {0};
    FOR_EACH (const Expr, expr, nodes->expressions) {
        const bool is_direct = expr->kind == EXPR_CALL && expr->function->kind != FUNCTION_INDIRECT;
        if ((is_direct || indirect_call_in(expr)) &&
            map_get(&scopes->roles.is_instrumented, function_called_by(expr)))
            list_append(&calls, expr);
    }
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
    FOR_EACH (const Expr, expr, nodes->expressions) {
        if (expr->kind == EXPR_BLOCK)
            return true;
        if (expr->kind == EXPR_CALL &&
            (expr->function->kind == FUNCTION_INDIRECT ? expr->operands[0] : expr)->span.end == 0)
            return true;
    }
    return false;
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

/* Code without statements of its own: an expression, or a declaration. */
typedef struct {
    const char *before; /* statements; or NULL */
    CallGlue calls;
    const char *copies; /* declarations that both need; or NULL */
} HostAccess;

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
        if (is_opaque_call(&scopes->roles, expr))
            return format("it calls '%s', whose effects are not known", expr->function->name);
    return nest->refusal.reason;
}

/* 'may_copy' says that the caller has a place for declarations. */
static HostAccess instrument(Scopes *scopes, Stmt *statement, bool may_copy)
{
    const Nodes nodes = nodes_of_stmt(statement);
    Nest *nest = summarise_with_help(scopes, statement, &nodes);
    const List calls = instrumented_calls(scopes, &nodes);
    const bool is_repeated = calls.count > 0 && !is_just_a_call(statement, &calls);
    Objection cause = {nest->refusal.reason ? reason_to_escape(scopes, nest, &nodes) : NULL, NULL};
    const bool is_tangled = (calls.count > 0 && hides_its_calls(&nodes)) ||
                            (is_repeated && (changes_variables_midway(&nodes, &calls, may_copy) ||
                                             has_addressed_literal(&nodes)));
    if (!cause.what && is_tangled)
        cause = (Objection){"it changes variables in the midst of calls that may offload", own_statement};
    if (cause.what)
        return (HostAccess){.before =
                                escape(scopes, statement->location, statement->span.begin, &nodes, cause)};

    const Touches written = write_touches(scopes->glue, nest, scopes->roles.exposure,
                                          (TouchOptions){is_repeated, scopes->time_loops > 0, false});
    const bool needs_copies = is_repeated && written.call && changes_variables_midway(&nodes, &calls, false);
    const char *touches = touch_text(scopes, needs_copies ? "" : written.arguments, written.call);
    redirect_heap_calls(scopes, &nodes);
    if (calls.count == 0)
        return (HostAccess){.before = touches};
    const CallGlue around = plan_calls(scopes, statement, &calls, is_repeated ? touches : NULL);
    return (HostAccess){format("%s %s", touches ? touches : "", before_calls(scopes, &around)), around,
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

/* Opens a host access of what the call's operands touch. False, with nothing written, if it cannot. */
static bool instrument_operands(Scopes *scopes, const Expr *expr, const Expr *call)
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

/* An expression that is one large copy, which answers for itself: only its operands need announcing. */
static bool visit_bulk_call(Scopes *scopes, const Expr *expr)
{
    const Roles *roles = &scopes->roles;
    const Expr *call = sole_call(roles->exposure, expr);
    if (!call || scopes->is_in_short_loop || !map_get(&roles->may_leave_data, scopes->function) ||
        !is_bulk_call(roles->exposure, call) || !instrument_operands(scopes, expr, call))
        return false;
    redirect_bulk_call(scopes, call);
    close_at(&scopes->glue->splice, expr->span.end, ")");
    return true;
}

void visit_expr(Scopes *scopes, Expr *expr, const Stmt *whole)
{
    if (!expr || expr->span.end == 0)
        return;
    const Nodes nodes = nodes_of_expr(expr);
    if (is_local_arithmetic(&nodes) || visit_bulk_call(scopes, expr))
        return;
    if (is_best_split(scopes, expr)) {
        visit_expr(scopes, expr->operands[0], NULL);
        visit_expr(scopes, expr->operands[1], NULL);
        return;
    }
    Splice *splice = &scopes->glue->splice;
    Stmt *statement = new_evaluate(expr);
    statement->span = expr->span;
    const HostAccess host_access = instrument(scopes, statement, whole != NULL);
    if (!host_access.before)
        return;
    if (whole && host_access.copies)
        open_at(splice, whole->span.begin, format("{ %s ", host_access.copies));
    open_at(splice, expr->span.begin, format("(({ %s }), ", host_access.before));
    surround_calls(scopes, &host_access.calls);
    close_at(splice, expr->span.end, ")");
    if (whole && host_access.copies)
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

static void instrument_declaration(Scopes *scopes, Stmt *group, int offset)
{
    const Nodes nodes = nodes_of_stmt(group);
    if (group->children.count > 1 && leaves_host(&scopes->roles, &nodes) &&
        has_separate_values(scopes, group)) {
        FOR_EACH (const Stmt, declaration, group->children)
            visit_expr(scopes, declaration->value, NULL);
        return;
    }
    HostAccess host_access = instrument(scopes, group, false);
    /* An earlier declarator is not in scope where the accesses would be announced again. */
    const Objection cause = {"it declares several variables around a call that may offload", own_statement};
    if (host_access.calls.touches && group->children.count > 1)
        host_access = (HostAccess){.before = escape(scopes, group->location, offset, NULL, cause)};
    if (host_access.before)
        open_at(&scopes->glue->splice, offset, format("%s ", host_access.before));
    surround_calls(scopes, &host_access.calls);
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

    instrument_declaration(scopes, group,
                           parent->kind == STMT_FOR ? parent->pragmas_begin : head->span.begin);
    FOR_EACH (const Stmt, declaration, group->children)
        if (declaration->kind == STMT_DECLARE &&
            may_be_on_device(scopes->roles.exposure, declaration->variable))
            guard_declaration(scopes->glue, scopes->function, parent, declaration);
    return group->children.count;
}
