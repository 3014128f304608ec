/* Checks the clauses of '#pragma gp offload' against the types of what they name. */
#include <limits.h>
#include <stdlib.h>

#include "frontend/lowering.h"
#include "ir/describe.h"
#include "ir/walk.h"
#include "support/arena.h"

enum {
    MOST_BLOCK_THREADS = 1024, /* on every GPU that CUDA supports */
    MOST_BLOCK_DEPTH = 64
};

typedef struct {
    Lowering *lowering;
    const Cursors *arguments;
} Checker;

static int compare_spans(const void *left, const void *right)
{
    return (*(const Span *const *)left)->begin - (*(const Span *const *)right)->begin;
}

static void add_span(List *spans, const Span *span)
{
    if (span->end)
        list_append(spans, span);
}

List argument_spans(const DirectiveSyntax *syntax)
{
    List spans = {0};
    FOR_EACH (const ClauseSyntax, clause, syntax->clauses) {
        add_span(&spans, &clause->target);
        add_span(&spans, &clause->start);
        add_span(&spans, &clause->count);
    }
    for (int axis = 0; axis < 3; axis++)
        add_span(&spans, &syntax->block[axis]);
    add_span(&spans, &syntax->collapse);
    add_span(&spans, &syntax->grid);
    add_span(&spans, &syntax->condition);
    if (spans.count > 0)
        qsort(spans.items, (size_t)spans.count, sizeof *spans.items, compare_spans);
    return spans;
}

static Location location_of(const Checker *checker, Span span)
{
    return location_at(&checker->lowering->outline, span.begin);
}

static const char *text_of(const Checker *checker, Span span)
{
    return span.end ? span_text(&checker->lowering->outline, span) : NULL;
}

/* A null cursor if the span is absent, or after reporting an error. */
static CXCursor argument_at(const Checker *checker, Span span)
{
    Cursors arguments = *checker->arguments;
    const CXCursor cursor = span.end ? take_within(&arguments, span) : clang_getNullCursor();
    if (span.end && clang_Cursor_isNull(cursor))
        error(location_of(checker, span), "gpcc cannot read '%s'", text_of(checker, span));
    return cursor;
}

/* NULL if the span is absent or unreadable, which is for the checks to report. */
static Expr *lower_argument(const Checker *checker, Span span)
{
    Cursors arguments = *checker->arguments;
    const CXCursor cursor = span.end ? take_within(&arguments, span) : clang_getNullCursor();
    if (clang_Cursor_isNull(cursor))
        return NULL;
    return placed(checker->lowering, lower_expr(checker->lowering, as_written(cursor)), span);
}

/* Returns its value if that is a constant, else 'least'. */
static long check_integer(const Checker *checker, Span span, const char *role, long least)
{
    const CXCursor cursor = argument_at(checker, span);
    long value = least;
    if (clang_Cursor_isNull(cursor))
        return least;
    const Type *type = type_of_value(checker->lowering, cursor);
    if (!is_integer(type))
        error(location_of(checker, span), "%s must be an integer, but '%s' has type '%s'", role,
              text_of(checker, span), describe_type(type));
    else if (evaluate_integer(cursor, &value) && value < least)
        error(location_of(checker, span), "%s must be at least %ld, but is %ld", role, least, value);
    return value < least ? least : value;
}

static void check_reduction(const Clause *clause, const char *name)
{
    const Type *type = clause->target->type;
    type = innermost_element(type->kind == TYPE_POINTER ? type->element : type);
    const Operator op = clause->op;
    const bool needs_integer = op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR;
    const bool needs_order = op == OP_MINIMUM || op == OP_MAXIMUM;
    if (needs_integer ? !is_integer(type)
                      : !is_arithmetic(type) || (needs_order && type->kind == TYPE_COMPLEX))
        error(clause->location, "cannot reduce '%s' with '%s': it holds '%s'", name, operator_spelling(op),
              describe_type(type));
}

static bool is_private_copy(const Clause *clause)
{
    return clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_REDUCTION;
}

static void check_conflicts(const Clause *clause, const char *name, const List *earlier)
{
    FOR_EACH (const Clause, other, *earlier) {
        const bool are_sections = clause->count && other->count;
        if ((is_private_copy(clause) || is_private_copy(other)) && !are_sections &&
            same_expr(clause->target, other->target)) {
            error(clause->location, "'%s' is in two clauses that contradict or repeat each other", name);
            note(other->location, "the other one is here");
            return;
        }
    }
}

static void lower_clause(const Checker *checker, const ClauseSyntax *syntax, Directive *directive)
{
    const CXCursor cursor = argument_at(checker, syntax->target);
    if (clang_Cursor_isNull(cursor))
        return;
    const char *name = text_of(checker, syntax->target);
    Clause *clause = NEW(Clause);
    *clause = (Clause){
        .kind = syntax->kind,
        .location = location_of(checker, syntax->target),
        .op = syntax->op,
        .target = lower_expr(checker->lowering, as_written(cursor)),
        .start =
            syntax->count.end && !syntax->start.end ? new_long(0) : lower_argument(checker, syntax->start),
        .count = lower_argument(checker, syntax->count),
    };
    if (clause->target->kind == EXPR_DECAY)
        clause->target = clause->target->operands[0];
    const Type *type = clause->target->type;
    const bool is_sequence = type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
    if (!is_lvalue(clause->target) || !is_pure(clause->target))
        error(clause->location, "expected a variable or a member, as in 'a' or 'grid->cells', not '%s'",
              name);
    else if (clause->count && !is_sequence)
        error(clause->location, "'%s' has type '%s', but a section needs an array or a pointer", name,
              describe_type(type));
    else if (clause->kind == CLAUSE_REDUCTION)
        check_reduction(clause, name);
    check_integer(checker, syntax->start, "a section's start", LONG_MIN);
    check_integer(checker, syntax->count, "a section's count", 0);
    check_conflicts(clause, name, &directive->clauses);
    list_append(&directive->clauses, clause);
}

static void lower_block_shape(const Checker *checker, const Span *sizes, Directive *directive)
{
    double threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        const long size = check_integer(checker, sizes[axis], "a size in 'block'", 1);
        if (axis == 2 && size > MOST_BLOCK_DEPTH)
            error(location_of(checker, sizes[axis]), "the third size in 'block' must be at most %d",
                  MOST_BLOCK_DEPTH);
        threads *= (double)size;
        directive->block[axis] = lower_argument(checker, sizes[axis]);
    }
    if (threads > MOST_BLOCK_THREADS)
        error(location_of(checker, sizes[0]), "a block has at most %d threads, but this one would have %.0f",
              MOST_BLOCK_THREADS, threads);
}

static void lower_collapse(const Checker *checker, Span span, Directive *directive)
{
    const CXCursor cursor = argument_at(checker, span);
    long levels = 0;
    if (clang_Cursor_isNull(cursor))
        return;
    if (!evaluate_integer(cursor, &levels) || levels < 1 || levels > BRACKET_LIMIT)
        error(location_of(checker, span), "'collapse' needs a constant number of loops, at least 1");
    directive->collapse = (int)levels;
}

static void lower_if_clause(const Checker *checker, Span span, Directive *directive)
{
    const CXCursor cursor = argument_at(checker, span);
    const Type *type = clang_Cursor_isNull(cursor) ? int_type() : type_of_value(checker->lowering, cursor);
    if (!is_scalar(type))
        error(location_of(checker, span), "'if' needs a condition, but '%s' has type '%s'",
              text_of(checker, span), describe_type(type));
    directive->condition = lower_argument(checker, span);
}

bool lower_clauses(Lowering *lowering, const Pragma *pragma, Cursors *arguments, Directive *directive)
{
    const Damage *damage = damage_within(lowering, pragma->line);
    if (damage) {
        error(location_at(&lowering->outline, damage->at), "%s", damage->message);
        return false;
    }
    const Checker checker = {lowering, arguments};
    const DirectiveSyntax *syntax = pragma->syntax;
    const int errors = error_count();
    FOR_EACH (const ClauseSyntax, clause, syntax->clauses)
        lower_clause(&checker, clause, directive);
    lower_block_shape(&checker, syntax->block, directive);
    lower_collapse(&checker, syntax->collapse, directive);
    lower_if_clause(&checker, syntax->condition, directive);
    check_integer(&checker, syntax->grid, "the size in 'grid'", 1);
    directive->is_independent = syntax->is_independent;
    directive->grid = lower_argument(&checker, syntax->grid);
    return error_count() == errors;
}
