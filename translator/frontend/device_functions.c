/* Finds the functions that gcc would compile for a device of its own too, as it does under -fopenmp for
   'declare target' and under -fopenacc for 'routine'. It rejects our code in those. In doubt, a function
   counts. */
#include "frontend/lowering.h"
#include "ir/foreign.h"
#include "ir/walk.h"

static void add_named(Lowering *lowering, const Outline *view, Span span, List *found)
{
    for (Span token = token_at(view, span.begin); token.begin < span.end; token = token_after(view, token)) {
        const Function *function =
            is_word_token(view, token) ? symbol_named(lowering, span_text(view, token))->function : NULL;
        if (function)
            list_add_unique(found, function);
    }
}

static void add_declared(Lowering *lowering, List *found)
{
    const Outline *outline = &lowering->outline;
    int depth = 0, opened_at = 0;
    FOR_EACH (const Pragma, pragma, outline->pragmas) {
        const Outline view = view_of_pragma(lowering, pragma);
        const Span words = {pragma->words, pragma->line.end}, first = token_at(&view, words.begin);
        const bool is_routine =
            lowering->has_openacc && pragma->is_openacc && token_is(&view, first, "routine");
        const bool is_target = lowering->has_openmp && pragma->is_openmp &&
                               token_is_any(&view, first, "declare begin end") &&
                               span_has_word(&view, words, "target");
        if (is_routine || is_target)
            add_named(lowering, &view, words, found);
        if (is_routine)
            add_named(lowering, outline, (Span){pragma->next, find_punctuation(outline, pragma->next, ";{")},
                      found);
        if (!is_target)
            continue;
        if (token_is(&view, first, "end")) {
            if (--depth == 0)
                add_named(lowering, outline, (Span){opened_at, pragma->next}, found);
        } else if ((token_is(&view, first, "begin") || !span_has_word(&view, words, "(")) && depth++ == 0) {
            opened_at = pragma->next;
        }
    }
}

static void add_callees(const Stmt *statement, List *found)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_CALL)
            list_add_unique(found, expr->function);
        if (expr->kind == EXPR_VARIABLE && expr->variable->function)
            list_add_unique(found, expr->variable->function);
    }
}

void find_device_functions(Lowering *lowering)
{
    if (!lowering->has_openmp && !lowering->has_openacc)
        return;
    List found = {0};
    add_declared(lowering, &found);
    FOR_EACH (const Function, function, lowering->unit->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (find_active_word(lowering->unit, statement, "target") &&
                !find_active_word(lowering->unit, statement, "data"))
                add_callees(statement, &found);
    }
    FOR_EACH (Function, function, found) {
        function->is_for_foreign_device = true;
        if (function->body)
            add_callees(function->body, &found);
    }
}
