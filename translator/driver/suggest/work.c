/* gcov counts lines, not statements. A statement runs at most as often as the one before it, and as its line.
   The line of a loop's head is counted once for each iteration and once more for each run of the loop.

   Without counts, a loop of unknown length makes GUESSED_TRIPS iterations, and each branch is taken half of
   the time. Functions are taken callers first, so that their calls are known by the time they are reached. */
#include "driver/suggest/work.h"

#include <math.h>

#include "ir/build.h"
#include "ir/library.h"
#include "support/arena.h"

enum {
    GUESSED_TRIPS = 1000,
    MATH_OPERATIONS = 20,    /* for a call such as exp */
    LIBRARY_OPERATIONS = 100 /* for any other call whose code is not at hand, such as fprintf */
};

typedef struct {
    Work *work;
    const Function *function;
    Map *guessed_calls; /* from a Function to a double */
} Counter;

static bool counts_by_one(const Expr *step, const Variable *counter)
{
    if (step->kind != EXPR_UPDATE || variable_of(step->operands[0]) != counter)
        return false;
    const Expr *amount = without_conversions(step->operands[1]);
    return amount->kind == EXPR_INTEGER && amount->integer == 1;
}

double constant_trips(const Stmt *loop)
{
    if (loop->kind != STMT_FOR || loop->children.count != 1 || !loop->condition || !loop->step)
        return -1;
    const Expr *first = ((const Stmt *)loop->children.items[0])->value, *test = loop->condition;
    if (!first || test->kind != EXPR_BINARY || !is_comparison(test->op))
        return -1;
    const Expr *start = without_conversions(first->kind == EXPR_ASSIGN ? first->operands[1] : first);
    const Expr *bound = without_conversions(test->operands[1]);
    if (start->kind != EXPR_INTEGER || bound->kind != EXPR_INTEGER ||
        !counts_by_one(loop->step, variable_of(without_conversions(test->operands[0]))))
        return -1;
    const bool includes_bound = test->op == OP_LESS_EQUAL || test->op == OP_GREATER_EQUAL;
    return fabs((double)bound->integer - (double)start->integer) + includes_bound;
}

static double count_at(const Counter *counter, const Stmt *statement)
{
    const Work *work = counter->work;
    if (!work->is_measured || statement->kind == STMT_BLOCK || !statement->location.file)
        return -1;
    const char *source = source_path(work->program, counter->function, statement->location);
    return line_count(work->coverage, source, statement->location.line);
}

/* How often the statement is reached, as far as its own lines tell; else negative. */
static double arrivals(const Counter *counter, const Stmt *statement)
{
    const double count = count_at(counter, statement);
    if (is_loop(statement)) {
        const double iterations = arrivals(counter, statement->body);
        return iterations >= 0 && iterations < count ? count - iterations : count == 0 ? 0 : -1;
    }
    FOR_EACH (const Stmt, child, statement->children)
        if (is_loop(child) || child->kind == STMT_BLOCK || count_at(counter, child) >= 0)
            return arrivals(counter, child);
    return count;
}

static double count_iterations(const Counter *counter, const Stmt *loop, double runs)
{
    const double trips = constant_trips(loop), head = count_at(counter, loop);
    if (!counter->work->is_measured)
        return runs * (trips >= 0 ? trips : GUESSED_TRIPS);
    if (head > runs && loop->kind != STMT_DO)
        return trips >= 0 ? fmin(head - runs, runs * trips) : head - runs;
    return fmax(arrivals(counter, loop->body), 0);
}

static void guess_calls(const Counter *counter, const Stmt *statement, double times)
{
    const List expressions = own_expressions(statement);
    FOR_EACH (const Expr, expr, expressions) {
        const List callees = callees_of(counter->work->program, expr);
        FOR_EACH (const Function, callee, callees) {
            if (!map_get(counter->guessed_calls, callee))
                map_put(counter->guessed_calls, callee, NEW(double));
            *(double *)map_get(counter->guessed_calls, callee) += times / callees.count;
        }
    }
}

/* It runs at most 'runs' times. Returns how often it does. */
static double count_statement(const Counter *counter, const Stmt *statement, double runs)
{
    const double seen = statement->kind == STMT_BLOCK ? -1 : arrivals(counter, statement);
    Tally *tally = NEW(Tally);
    tally->runs = seen >= 0 ? fmin(runs, seen) : runs;
    tally->iterations = is_loop(statement) ? count_iterations(counter, statement, tally->runs) : tally->runs;
    map_put(&counter->work->tallies, statement, tally);
    guess_calls(counter, statement, tally->iterations);

    double left = tally->runs;
    FOR_EACH (const Stmt, child, statement->children) {
        if (child->kind == STMT_CASE)
            left = tally->runs;
        if (child->kind == STMT_LABEL)
            left = fmax(tally->runs, count_at(counter, child));
        left = count_statement(counter, child, left);
    }
    const double taken = statement->kind == STMT_IF && !counter->work->is_measured ? 0.5 : 1;
    if (statement->body)
        count_statement(counter, statement->body, taken * tally->iterations);
    if (statement->otherwise)
        count_statement(counter, statement->otherwise, taken * tally->iterations);
    return tally->runs;
}

static double count_calls(const Counter *counter)
{
    const Work *work = counter->work;
    const Function *function = counter->function;
    if (!work->is_measured) {
        const double *calls = map_get(counter->guessed_calls, function);
        return calls ? *calls : 1;
    }
    /* Where gcc has inlined a function, only its lines are counted. */
    const char *source = source_path(work->program, function, function->location);
    const double calls = call_count(work->coverage, source, function->name);
    return calls > 0 ? calls : fmax(arrivals(counter, function->body), 0);
}

static double operations_in(const JoinedProgram *program, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CALL:
        if (callees_of(program, expr).count > 0)
            return 0;
        const LibraryFunction *library = find_library_function(expr->function);
        return library && library->kind <= LIBRARY_OUTPUTS ? MATH_OPERATIONS : LIBRARY_OPERATIONS;
    case EXPR_BINARY:
    case EXPR_UNARY:
    case EXPR_UPDATE:
    case EXPR_DEREFERENCE:
        return 1;
    default:
        return 0;
    }
}

static double add_up(Work *work, const Stmt *statement)
{
    Tally *tally = map_get(&work->tallies, statement);
    double sum = 0;
    const List expressions = own_expressions(statement), parts = parts_of(statement);
    FOR_EACH (const Expr, expr, expressions) {
        const double own = tally->iterations * operations_in(work->program, expr);
        work->operations += own;
        sum += own;
        const List callees = callees_of(work->program, expr);
        FOR_EACH (const Function, callee, callees)
            sum += tally_of(work, callee->body).operations * share_of_calls(work, statement, callee);
    }
    FOR_EACH (const Stmt, part, parts)
        sum += add_up(work, part);
    return tally->operations = sum;
}

Work find_work(const JoinedProgram *program, const Coverage *coverage)
{
    Work work = {.program = program, .coverage = coverage};
    FOR_EACH (const Function, function, program->functions) {
        const char *source = source_path(program, function, function->location);
        work.is_measured |= covers(coverage, source);
        check_age(coverage, source);
    }
    Map guessed_calls = {0};
    FOR_EACH (const Function, function, program->functions) {
        const Counter counter = {&work, function, &guessed_calls};
        count_statement(&counter, function->body, count_calls(&counter));
    }
    for (int i = program->functions.count - 1; i >= 0; i--)
        add_up(&work, ((const Function *)program->functions.items[i])->body);
    return work;
}

Tally tally_of(const Work *work, const Stmt *statement)
{
    const Tally *tally = map_get(&work->tallies, statement);
    return tally ? *tally : (Tally){0};
}

double share_of_calls(const Work *work, const Stmt *statement, const Function *callee)
{
    const double calls = tally_of(work, callee->body).runs;
    return calls > 0 ? fmin(1, tally_of(work, statement).iterations / calls) : 0;
}
