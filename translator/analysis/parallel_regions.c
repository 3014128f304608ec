/* Parallel regions around offloaded loops.

   While other threads run, no data can stay on the device. But where a team does nothing besides sharing out
   loops that are all offloaded, and the program cannot tell how many threads it has, one thread is as good as
   many. Such a region gets 'num_threads(1)', and is then ordinary host code.

   The threads of a team all run the code between its loops. If they write shared data there without
   synchronising, that is a race. So the size of a team shows only through synchronised updates, calls, and
   variables that outlive the region in each thread. */
#include <string.h>

#include "analysis/marks.h"
#include "ir/foreign.h"
#include "ir/library.h"
#include "ir/walk.h"

typedef struct {
    const Unit *unit;
    const List *offloaded, *open;
    List reduced;   /* of Variable: by the region's own clause */
    List walked[2]; /* of Function, by whether all threads call it */
    int loop_count;
    const char *reason; /* why the team must stay; the first */
    Location location;
} Survey;

static void keep_team(Survey *survey, Location location, const char *reason)
{
    if (survey->reason)
        return;
    survey->reason = reason;
    survey->location = location;
}

static void survey_statement(Survey *survey, const Stmt *statement, bool is_run_by_all);

static bool hides_team(const Function *function, bool is_run_by_all)
{
    const LibraryFunction *library = find_library_function(function);
    if (strncmp(function->name, "omp_", strlen("omp_")) == 0)
        return strcmp(function->name, "omp_get_wtime") == 0;
    if (!is_run_by_all)
        return library || function->is_system;
    return library ? library->kind != LIBRARY_PRINT
                   : strstr(" malloc calloc free ", format(" %s ", function->name)) != NULL;
}

static void survey_expression(Survey *survey, const Expr *root, bool is_run_by_all)
{
    const Nodes nodes = root ? nodes_of_expr(root) : (Nodes){0};
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
        const Function *callee = expr->kind == EXPR_CALL ? expr->function : NULL;
        if (expr->kind == EXPR_UNSUPPORTED)
            keep_team(survey, expr->location, format("it holds %s", expr->reason));
        else if (expr->is_volatile)
            keep_team(survey, expr->location, "it uses a volatile or atomic object");
        else if (variable && is_run_by_all &&
                 (variable->is_thread_local || list_contains(&survey->reduced, variable)))
            keep_team(survey, expr->location, format("each thread has its own '%s'", variable->name));
        else if (callee && !callee->body && !hides_team(callee, is_run_by_all))
            keep_team(survey, expr->location, format("it calls '%s'", callee->name));
        else if (callee && callee->body && list_add_unique(&survey->walked[is_run_by_all], callee))
            survey_statement(survey, callee->body, is_run_by_all);
    }
}

static void survey_parts(Survey *survey, const Stmt *statement, bool is_run_by_all)
{
    const Expr *const parts[] = {statement->length, statement->value, statement->condition, statement->step};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        survey_expression(survey, parts[i], is_run_by_all);
    FOR_EACH (const Stmt, child, statement->children)
        survey_statement(survey, child, is_run_by_all);
    survey_statement(survey, statement->body, is_run_by_all);
    survey_statement(survey, statement->otherwise, is_run_by_all);
}

static bool is_led_by(const Unit *unit, const Stmt *statement, const char *names)
{
    const List pragmas = foreign_pragmas_of(unit, statement);
    FOR_EACH (const ForeignPragma, pragma, pragmas)
        if (pragma->is_active)
            return !pragma->is_openacc && starts_with_word(pragma, names);
    return false;
}

static bool is_for_one_thread(const Unit *unit, const Stmt *statement)
{
    return is_led_by(unit, statement, "single master masked") &&
           !find_active_word(unit, statement, "filter taskloop parallel task");
}

static void survey_statement(Survey *survey, const Stmt *statement, bool is_run_by_all)
{
    if (!statement || is_led_by(survey->unit, statement, "barrier flush"))
        return;
    const OpenMP *openmp = statement->openmp;
    if (list_contains(survey->offloaded, statement)) {
        survey->loop_count++;
        if (list_contains(survey->open, statement))
            keep_team(survey, statement->location, "this loop calls into another file");
        else if (is_run_by_all && !(openmp && openmp->is_worksharing))
            keep_team(survey, statement->location, "each thread runs all of this loop");
        return;
    }
    if (is_for_one_thread(survey->unit, statement))
        is_run_by_all = false;
    else if (openmp && openmp->is_worksharing)
        keep_team(survey, statement->location, "this loop is not offloaded");
    else if (openmp && !is_led_by(survey->unit, statement, is_run_by_all ? "simd" : "simd atomic critical"))
        keep_team(survey, statement->location, format("it holds '#pragma %s'", openmp->name));
    else if (statement->kind == STMT_UNSUPPORTED)
        keep_team(survey, statement->location, format("it holds %s", statement->name));
    survey_parts(survey, statement, is_run_by_all);
}

/* A private copy has an address of its own, of which nothing that watches the device's data would know. */
static void survey_clauses(Survey *survey, const Stmt *region)
{
    const List copied = variables_in_clauses(survey->unit, region, "private firstprivate reduction copyin");
    FOR_EACH (const Variable, variable, copied)
        if (!is_scalar(variable->type) || variable->storage != STORAGE_AUTOMATIC || variable->is_addressed)
            keep_team(survey, region->location, format("each thread has its own '%s'", variable->name));
    const ForeignWord *choice = find_active_word(survey->unit, region, "default");
    if (choice && strstr(choice->argument, "private"))
        keep_team(survey, region->location, "its variables are private by default");
    survey->reduced = variables_in_clauses(survey->unit, region, "reduction");
}

/* One thread need wait for no other. */
static void drop_synchronisation(Unit *unit, Stmt *statement)
{
    const bool is_barrier = is_led_by(unit, statement, "barrier flush");
    if (!is_barrier && (!is_for_one_thread(unit, statement) ||
                        find_active_word(unit, statement, "private firstprivate simd atomic critical")))
        return;
    const List pragmas = foreign_pragmas_of(unit, statement);
    FOR_EACH (ForeignPragma, pragma, pragmas)
        if (pragma->is_active)
            drop_pragma(unit, statement, pragma);
    if (is_barrier) {
        statement->kind = STMT_BLOCK;
        statement->name = NULL;
    }
}

static void give_one_thread(Unit *unit, Stmt *region)
{
    const ForeignWord *count = find_active_word(unit, region, "num_threads");
    const Span keyword = find_active_word(unit, region, "parallel")->span;
    if (count)
        respell_pragma(unit, count->span, "num_threads(1)");
    else
        respell_pragma(unit, keyword, "parallel num_threads(1)");
    region->openmp->has_one_thread = true;
    const Nodes nodes = nodes_of_stmt(region);
    FOR_EACH (Stmt, statement, nodes.statements)
        drop_synchronisation(unit, statement);
}

static bool is_plain_region(const Unit *unit, const Stmt *statement)
{
    return is_led_by(unit, statement, "parallel") &&
           !find_active_word(unit, statement,
                             "for loop sections master masked single task simd critical atomic");
}

/* Launches and host accesses name variables that the user's clauses do not list. */
static void share_by_default(Unit *unit, const Stmt *statement, const List *offloaded)
{
    const ForeignWord *choice = find_active_word(unit, statement, "default");
    if (!choice || strcmp(choice->argument, "none") != 0 ||
        !is_led_by(unit, statement, "parallel task teams"))
        return;
    bool holds_our_code = statement->openmp->has_one_thread;
    FOR_EACH (const Stmt, loop, *offloaded)
        holds_our_code |= loop != statement && contains_stmt(statement, loop);
    if (holds_our_code)
        respell_pragma(unit, choice->span, "default(shared)");
}

void adapt_teams(Unit *unit, const List *offloaded, const List *open)
{
    FOR_EACH (const Function, function, unit->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (Stmt, region, nodes.statements) {
            Survey survey = {.unit = unit, .offloaded = offloaded, .open = open};
            if (is_plain_region(unit, region)) {
                survey_clauses(&survey, region);
                survey_parts(&survey, region, true);
            }
            if (survey.loop_count > 0 && !survey.reason) {
                remark(region->location,
                       "this parallel region runs on one thread, since all its loops are offloaded");
                give_one_thread(unit, region);
            } else if (survey.loop_count > 0) {
                remark(survey.location,
                       "the parallel region on line %d keeps its team, so its loops copy their data at every "
                       "run: %s",
                       region->location.line, survey.reason);
            }
            share_by_default(unit, region, offloaded);
        }
    }
}
