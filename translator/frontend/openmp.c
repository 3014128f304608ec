/* Reads the pragmas of OpenMP and OpenACC, where gcc obeys them or -fgp-marks names them. */
#include "frontend/lowering.h"
#include "ir/foreign.h"
#include "support/arena.h"

Outline view_of_pragma(const Lowering *lowering, const Pragma *pragma)
{
    return (Outline){
        .text = lowering->outline.text, .code = (char *)lowering->outline.text, .length = pragma->line.end};
}

static bool is_mark(const Lowering *lowering, const Pragma *pragma)
{
    return (pragma->is_openmp && lowering->marks_openmp) || (pragma->is_openacc && lowering->marks_openacc);
}

static bool is_enabled(const Lowering *lowering, const Pragma *pragma)
{
    return (pragma->is_openmp && lowering->has_openmp) || (pragma->is_openacc && lowering->has_openacc);
}

static bool has_clause(const Outline *view, const Pragma *pragma, const char *names)
{
    for (Span word = group_at(view, pragma->words); word.begin < view->length;
         word = group_at(view, word.end))
        if (token_is_any(view, word, names))
            return true;
    return false;
}

/* It only moves data to or from a device, or waits for one. Under -fgp-marks, gcc's code has no device. */
static bool is_needless(const Lowering *lowering, const Pragma *pragma)
{
    const Outline view = view_of_pragma(lowering, pragma);
    const Span first = token_at(&view, pragma->words);
    if (!is_mark(lowering, pragma))
        return false;
    if (pragma->is_openacc)
        return token_is_any(&view, first,
                            "data enter exit update host_data wait cache init shutdown set declare");
    return token_is(&view, first, "target") && !has_clause(&view, pragma, "depend") &&
           token_is_any(&view, token_after(&view, first), "data enter exit update");
}

static bool is_active(const Lowering *lowering, const Pragma *pragma)
{
    return is_enabled(lowering, pragma) && !is_needless(lowering, pragma);
}

bool is_standalone_openmp(const Lowering *lowering, const Pragma *pragma)
{
    if (!is_active(lowering, pragma))
        return false;
    const Outline view = view_of_pragma(lowering, pragma);
    const Span first = token_at(&view, pragma->words);
    if (pragma->is_openacc)
        return token_is_any(&view, first, "enter exit update wait init shutdown set");
    return token_is_any(&view, first, "barrier flush taskwait taskyield cancel cancellation depobj scan") ||
           (token_is_any(&view, first, "target ordered") &&
            token_is_any(&view, token_after(&view, first), "update enter exit depend doacross"));
}

/* Returns whether the pragma is 'threadprivate'. */
static bool mark_thread_private(Lowering *lowering, const Pragma *pragma)
{
    const Outline view = view_of_pragma(lowering, pragma);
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

void note_foreign_pragmas(Lowering *lowering)
{
    FOR_EACH (const Pragma, pragma, lowering->outline.pragmas) {
        mark_thread_private(lowering, pragma);
        if (is_enabled(lowering, pragma) && is_needless(lowering, pragma))
            respell_pragma(lowering->unit, pragma->line, "");
    }
}

/* libclang never sees these pragmas. It is enough that the call site can work the bound out. */
static Expr *unread_bound(const Lowering *lowering, Span span)
{
    return placed(lowering, new_unsupported("a bound in OpenMP's clause", long_type(), &(List){0}), span);
}

/* A clause that we cannot read, such as a reduction of the user's own, is left to inference. */
static void borrow_clause(Lowering *lowering, const Outline *view, Span words, List *clauses)
{
    const DirectiveSyntax *syntax = parse_clauses(view->text, words);
    FOR_EACH (const ClauseSyntax, item, syntax->clauses) {
        Variable *variable = syntax->fault ? NULL : visible_variable(lowering, span_text(view, item->target));
        if (!variable)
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
        list_append(clauses, clause);
    }
}

/* A name is listed if it follows the parenthesis, a comma or a colon, and no colon follows it. */
static List listed_variables(Lowering *lowering, const Outline *view, Span parentheses)
{
    List variables = {0};
    Span before = token_at(view, parentheses.begin);
    for (Span token = group_at(view, before.end); token.begin < parentheses.end - 1;
         before = token, token = group_at(view, token.end)) {
        if (!is_word_token(view, token) || !token_is_any(view, before, "( , :") ||
            token_is(view, token_after(view, token), ":"))
            continue;
        const Variable *variable = visible_variable(lowering, span_text(view, token));
        if (variable)
            list_append(&variables, variable);
    }
    return variables;
}

static ForeignPragma *read_foreign_pragma(Lowering *lowering, const Pragma *pragma)
{
    const Outline view = view_of_pragma(lowering, pragma);
    ForeignPragma *foreign = NEW(ForeignPragma);
    *foreign = (ForeignPragma){.location = location_at(&lowering->outline, pragma->line.begin),
                               .line = pragma->line,
                               .is_openacc = pragma->is_openacc,
                               .is_active = is_active(lowering, pragma),
                               .is_mark = is_mark(lowering, pragma)};
    for (Span name = group_at(&view, pragma->words); name.begin < view.length;
         name = group_at(&view, name.end)) {
        if (!is_word_token(&view, name))
            continue;
        ForeignWord word = {.name = span_text(&view, name), .argument = "", .span = name};
        const Span next = group_at(&view, name.end);
        if (next.begin < view.length && view.code[next.begin] == '(') {
            word.span.end = next.end;
            word.argument = span_text(&view, token_at(&view, next.begin + 1));
            word.variables = listed_variables(lowering, &view, next);
        }
        if (token_is_any(&view, name, "private reduction"))
            borrow_clause(lowering, &view, word.span, &foreign->clauses);
        list_append(&foreign->words, arena_copy(&word, sizeof word));
    }
    return foreign;
}

static void attach(Lowering *lowering, const ForeignPragma *foreign, Stmt *statement)
{
    List pragmas = foreign_pragmas_of(lowering->unit, statement);
    list_append(&pragmas, foreign);
    map_put(&lowering->unit->foreign_pragmas, statement, arena_copy(&pragmas, sizeof pragmas));
    statement->openmp = summarise_pragmas(&pragmas);
}

void append_standalone_openmp(Lowering *lowering, int at, Stmt *block)
{
    const List pragmas = pragmas_above(lowering, at);
    FOR_EACH (const Pragma, pragma, pragmas) {
        if (mark_thread_private(lowering, pragma) || !is_standalone_openmp(lowering, pragma))
            continue;
        Stmt *statement = append_unsupported(lowering, block, pragma->line, NULL);
        attach(lowering, read_foreign_pragma(lowering, pragma), statement);
        statement->name = format("'#pragma %s'", statement->openmp->name);
    }
}

static bool names_already(const Directive *directive, const Clause *clause)
{
    FOR_EACH (const Clause, other, directive->clauses)
        if (other->target->kind == EXPR_VARIABLE && other->target->variable == clause->target->variable)
            return true;
    return false;
}

void attach_openmp(Lowering *lowering, const Pragma *pragma, Stmt *statement)
{
    if (!(is_enabled(lowering, pragma) || is_mark(lowering, pragma)) || is_needless(lowering, pragma) ||
        is_standalone_openmp(lowering, pragma))
        return;
    const ForeignPragma *foreign = read_foreign_pragma(lowering, pragma);
    if (foreign->words.count == 0 ||
        starts_with_word(foreign, "threadprivate declare end nothing routine cache"))
        return;
    attach(lowering, foreign, statement);
    FOR_EACH (const Clause, clause, foreign->clauses)
        if (statement->directive && foreign->is_active && !names_already(statement->directive, clause))
            list_append(&statement->directive->clauses, clause);
}
