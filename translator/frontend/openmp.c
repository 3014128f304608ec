/* What '#pragma omp' lines mean to us under -fopenmp. Without it, gcc ignores them and so do we. */
#include <string.h>

#include "frontend/lowering.h"
#include "ir/walk.h"
#include "support/arena.h"

/* The token functions read 'code', in which pragmas are blank. This view has one pragma's text. */
static Outline view_of(const Lowering *lowering, const Pragma *pragma)
{
    return (Outline){
        .text = lowering->outline.text, .code = (char *)lowering->outline.text, .length = pragma->line.end};
}

static bool is_active(const Lowering *lowering, const Pragma *pragma)
{
    return lowering->has_openmp && pragma->is_openmp;
}

/* 'above' stands for the lines before this one, or is NULL. */
static const OpenMP *read_construct(const Outline *view, const Pragma *pragma, const OpenMP *above)
{
    const Span words = trimmed(view, (Span){pragma->words, pragma->line.end});
    OpenMP construct = {
        .name = span_text(view, words),
        .is_worksharing = token_is_any(view, token_at(view, words.begin), "for distribute"),
    };
    for (Span word = token_at(view, words.begin); word.begin < view->length; word = group_at(view, word.end))
        construct.needs_openmp |= token_is_any(view, word, "threadprivate target ordered");
    if (above)
        construct = (OpenMP){format("%s %s", above->name, construct.name), above->is_worksharing,
                             above->needs_openmp || construct.needs_openmp};
    return arena_copy(&construct, sizeof construct);
}

bool is_standalone_openmp(const Lowering *lowering, const Pragma *pragma)
{
    if (!is_active(lowering, pragma))
        return false;
    const Outline view = view_of(lowering, pragma);
    const Span first = token_at(&view, pragma->words);
    return token_is_any(&view, first, "barrier flush taskwait taskyield cancel cancellation depobj scan") ||
           (token_is_any(&view, first, "target ordered") &&
            token_is_any(&view, token_after(&view, first), "update enter exit depend doacross"));
}

/* Returns whether the pragma is 'threadprivate'. */
static bool mark_thread_private(Lowering *lowering, const Pragma *pragma)
{
    const Outline view = view_of(lowering, pragma);
    const Span first = token_at(&view, pragma->words);
    if (!is_active(lowering, pragma) || !token_is(&view, first, "threadprivate"))
        return false;
    for (Span token = token_after(&view, first); token.begin < view.length;
         token = token_after(&view, token)) {
        if (!is_word_token(&view, token))
            continue;
        const char *name = span_text(&view, token);
        Variable *local = lowering->scope.function ? visible_variable(lowering, name) : NULL;
        if (local)
            local->is_thread_local = true;
        else
            symbol_named(lowering, name)->is_thread_private = true;
    }
    return true;
}

void note_thread_private(Lowering *lowering)
{
    FOR_EACH (const Pragma, pragma, lowering->outline.pragmas)
        mark_thread_private(lowering, pragma);
}

void append_standalone_openmp(Lowering *lowering, int at, Stmt *block)
{
    const List pragmas = pragmas_above(lowering, at);
    FOR_EACH (const Pragma, pragma, pragmas) {
        if (mark_thread_private(lowering, pragma) || !is_standalone_openmp(lowering, pragma))
            continue;
        const Outline view = view_of(lowering, pragma);
        const OpenMP *construct = read_construct(&view, pragma, NULL);
        const char *reason = format("'#pragma omp %s'", construct->name);
        append_unsupported(lowering, block, pragma->line, reason)->openmp = construct;
    }
}

static bool names_already(const Directive *directive, const Variable *variable)
{
    FOR_EACH (const Clause, clause, directive->clauses)
        if (clause->target->kind == EXPR_VARIABLE && clause->target->variable == variable)
            return true;
    return false;
}

/* libclang never sees OpenMP's pragmas. It is enough that the call site can work the bound out. */
static Expr *unread_bound(const Lowering *lowering, Span span)
{
    return placed(lowering, new_unsupported("a bound in OpenMP's clause", long_type(), &(List){0}), span);
}

/* A clause that we cannot read, such as a reduction of the user's own, is left to inference. */
static void borrow_clause(Lowering *lowering, const Outline *view, Span words, Directive *directive)
{
    const DirectiveSyntax *syntax = parse_clauses(view->text, words);
    FOR_EACH (const ClauseSyntax, item, syntax->clauses) {
        Variable *variable = syntax->fault ? NULL : visible_variable(lowering, span_text(view, item->target));
        if (!variable || names_already(directive, variable))
            continue;
        Clause *clause = NEW(Clause);
        *clause = (Clause){
            .kind = item->kind,
            .location = location_at(&lowering->outline, item->target.begin),
            .op = item->op,
            .target = placed(lowering, new_reference(variable), item->target),
            .from_openmp = true,
        };
        if (item->count.end) {
            clause->start = item->start.end ? unread_bound(lowering, item->start) : new_long(0);
            clause->count = unread_bound(lowering, item->count);
        }
        list_append(&directive->clauses, clause);
    }
}

void attach_openmp(Lowering *lowering, const Pragma *pragma, Stmt *statement)
{
    const Outline view = view_of(lowering, pragma);
    Span word = token_at(&view, pragma->words);
    if (!is_active(lowering, pragma) || is_standalone_openmp(lowering, pragma) ||
        token_is_any(&view, word, "threadprivate declare end nothing"))
        return;
    statement->openmp = read_construct(&view, pragma, statement->openmp);
    for (; statement->directive && word.begin < view.length; word = group_at(&view, word.end))
        if (token_is_any(&view, word, "private reduction"))
            borrow_clause(lowering, &view, (Span){word.begin, group_at(&view, word.end).end},
                          statement->directive);
}
