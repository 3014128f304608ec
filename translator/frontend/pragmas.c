/* Finds the statement or function that each '#pragma gp' belongs to.

   So that libclang checks a clause's expressions in their scope, its copy of the pragma's line is
   overwritten with the head of a loop that lists them, each where it already stood:

       #pragma gp offload in(a[0:n]) if(n > 9)
       while(0              ,a,0,n     ,n > 9)
*/
#include <string.h>

#include "frontend/lowering.h"
#include "ir/walk.h"
#include "support/arena.h"

List pragmas_above(const Lowering *lowering, int at)
{
    const List *pragmas = map_get(&lowering->outline.pragmas_above, lowering->outline.code + at);
    return pragmas ? *pragmas : (List){0};
}

static Location location_of(const Lowering *lowering, const Pragma *pragma)
{
    return location_at(&lowering->outline, pragma->line.begin);
}

static bool has_arguments(const Pragma *pragma)
{
    return pragma->syntax && argument_spans(pragma->syntax).count > 0;
}

static void show_arguments(Outline *outline, const Pragma *pragma)
{
    static const char head[] = "while(0";
    const List spans = argument_spans(pragma->syntax);
    if (spans.count == 0)
        return;
    memcpy(outline->parsed + pragma->line.begin, head, sizeof head - 1);
    FOR_EACH (const Span, span, spans) {
        outline->parsed[span->begin - 1] = ',';
        memcpy(outline->parsed + span->begin, outline->text + span->begin, (size_t)(span->end - span->begin));
    }
    const Span *last = list_last(&spans);
    outline->parsed[last->end] = ')';
}

static void report_misplaced(const Lowering *lowering, const Pragma *pragma)
{
    static const char *const rules[] = {
        [DIRECTIVE_OFFLOAD] = "'#pragma gp offload' must be followed by a 'for' loop",
        [DIRECTIVE_RESIDENT] =
            "'#pragma gp resident' must be followed by a loop, a block or another statement",
        [DIRECTIVE_ROUTINE] =
            "'#pragma gp routine' must be followed by a function's declaration or definition",
    };
    const Outline *outline = &lowering->outline;
    const DirectiveKind kind = pragma->syntax->kind;
    const Span next = token_at(outline, pragma->next);
    const Location place = location_at(outline, next.begin);
    error(location_of(lowering, pragma), "%s", rules[kind]);
    if (next.begin == outline->length)
        return;
    if (token_is(outline, next, "}"))
        note(place, "the block ends here; move the pragma to just above its statement");
    else if (kind == DIRECTIVE_OFFLOAD && token_is_any(outline, next, "while do"))
        note(place, "this is a '%s' loop; write it as a 'for' loop with a counter", span_text(outline, next));
    else if (kind == DIRECTIVE_OFFLOAD && token_is(outline, next, "{"))
        note(place, "this is a block; mark each 'for' loop in it instead");
    else if (label_end(outline, next.begin))
        note(place, "this is a label; put the pragma after it");
    else
        note(place, "it is followed by '%s'", span_text(outline, next));
}

static const Pragma *earlier_twin(const Lowering *lowering, const Pragma *pragma)
{
    const List group = pragmas_above(lowering, pragma->next);
    FOR_EACH (const Pragma, other, group)
        if (other != pragma && other->syntax && other->syntax->kind == pragma->syntax->kind)
            return other;
    return NULL;
}

static bool is_acceptable(const Lowering *lowering, const Pragma *pragma)
{
    const Outline *outline = &lowering->outline;
    const DirectiveSyntax *syntax = pragma->syntax;
    const Span next = token_at(outline, pragma->next);
    if (syntax->fault) {
        error(location_at(outline, syntax->fault_at), "%s", syntax->fault);
        return false;
    }
    if (syntax->kind == DIRECTIVE_OFFLOAD ? !token_is(outline, next, "for")
                                          : label_end(outline, next.begin) != 0) {
        report_misplaced(lowering, pragma);
        return false;
    }
    const Pragma *twin = syntax->kind == DIRECTIVE_OFFLOAD ? earlier_twin(lowering, pragma) : NULL;
    if (twin) {
        error(location_of(lowering, pragma), "this loop is marked twice");
        note(location_of(lowering, twin), "put all its clauses on this line");
    }
    return !twin;
}

void read_pragmas(Lowering *lowering)
{
    Outline *outline = &lowering->outline;
    FOR_EACH (Pragma, pragma, outline->pragmas) {
        if (!pragma->is_gp)
            continue;
        pragma->syntax = parse_directive(outline->text, (Span){pragma->words, pragma->line.end});
        if (is_acceptable(lowering, pragma))
            show_arguments(outline, pragma);
        else
            pragma->syntax = NULL;
    }
}

CXCursor take_statement(const Lowering *lowering, Cursors *cursors, int at, Cursors *arguments)
{
    const List pragmas = pragmas_above(lowering, at);
    FOR_EACH (const Pragma, pragma, pragmas) {
        const CXCursor wrapper =
            has_arguments(pragma) ? take_within(cursors, pragma->line) : clang_getNullCursor();
        if (wrapper.kind != CXCursor_WhileStmt)
            continue;
        Cursors parts = children_of(wrapper);
        CXCursor list = as_written(take_within(&parts, pragma->line));
        Cursors reversed = {0};
        while (clang_getCursorBinaryOperatorKind(list) == CXBinaryOperator_Comma) {
            const Cursors pair = children_of(list);
            append_cursor(&reversed, pair.items[1]);
            list = as_written(pair.items[0]);
        }
        while (reversed.count > 0)
            append_cursor(arguments, reversed.items[--reversed.count]);
        return take_within(&parts, (Span){at, at + 1});
    }
    return take_within(cursors, (Span){at, at + 1});
}

static Directive *new_directive(Lowering *lowering, const Pragma *pragma)
{
    Directive *directive = NEW(Directive);
    *directive = (Directive){.kind = pragma->syntax->kind,
                             .location = location_of(lowering, pragma),
                             .span = pragma->line,
                             .function = lowering->scope.function};
    return directive;
}

static void attach_directive(Lowering *lowering, const Pragma *pragma, Directive *directive, Stmt *statement)
{
    directive->statement = statement;
    statement->directive = directive;
    map_put(&lowering->directives, pragma, directive);
}

static void attach_offload(Lowering *lowering, Pragma *pragma, Cursors *arguments, Stmt *loop)
{
    if (loop->kind != STMT_FOR)
        return;
    pragma->is_placed = true;
    Directive *directive = new_directive(lowering, pragma);
    directive->statics = outer_statics(loop);
    if (lower_clauses(lowering, pragma, arguments, directive))
        attach_directive(lowering, pragma, directive, loop);
}

/* A statement has one directive, so one that has another already gets a block around it. */
static Stmt *attach_resident(Lowering *lowering, Pragma *pragma, Stmt *statement)
{
    if (statement->kind == STMT_DECLARE)
        return statement;
    pragma->is_placed = true;
    if (statement->directive) {
        Stmt *block = append_new(lowering, new_block(), STMT_BLOCK,
                                 (Span){statement->pragmas_begin, statement->span.end});
        append_stmt(block, statement);
        statement = block;
    }
    attach_directive(lowering, pragma, new_directive(lowering, pragma), statement);
    return statement;
}

static bool is_directive(const Pragma *pragma, DirectiveKind kind)
{
    return pragma->syntax && pragma->syntax->kind == kind;
}

void attach_pragmas(Lowering *lowering, int at, Cursors *arguments, Stmt *block, int first)
{
    const List pragmas = pragmas_above(lowering, at);
    if (pragmas.count == 0 || first == block->children.count)
        return;
    Stmt *statement = block->children.items[first];
    for (int i = pragmas.count - 1; i >= 0 && !is_standalone_openmp(lowering, pragmas.items[i]); i--)
        statement->pragmas_begin = ((const Pragma *)pragmas.items[i])->line.begin;
    FOR_EACH (Pragma, pragma, pragmas)
        if (is_directive(pragma, DIRECTIVE_OFFLOAD))
            attach_offload(lowering, pragma, arguments, statement);
    FOR_EACH (const Pragma, pragma, pragmas)
        attach_openmp(lowering, pragma, statement);
    FOR_EACH (Pragma, pragma, pragmas)
        if (is_directive(pragma, DIRECTIVE_RESIDENT))
            block->children.items[first] = attach_resident(lowering, pragma, block->children.items[first]);
}

void attach_routine(Lowering *lowering, CXCursor function)
{
    const List pragmas =
        pragmas_above(lowering, declaration_begin(&lowering->outline, span_of(function).begin));
    FOR_EACH (Pragma, pragma, pragmas)
        if (is_directive(pragma, DIRECTIVE_ROUTINE)) {
            pragma->is_placed = true;
            symbol_named(lowering, name_of(function))->is_routine = true;
        }
}

static bool contains(Span span, int at)
{
    return span.begin <= at && at < span.end;
}

/* The unsupported node that took the pragma's statement with it, or NULL. */
static const char *swallowing_reason(const Lowering *lowering, const Pragma *pragma, Location *location)
{
    FOR_EACH (const Function, function, lowering->unit->functions) {
        if (!contains(function->span, pragma->next))
            continue;
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Stmt, statement, nodes.statements) {
            *location = statement->location;
            if (statement->kind == STMT_UNSUPPORTED && contains(statement->span, pragma->next))
                return statement->name;
        }
        FOR_EACH (const Expr, expr, nodes.expressions) {
            *location = expr->location;
            if (expr->kind == EXPR_UNSUPPORTED && expr->operand_count == 0 &&
                contains(expr->span, pragma->next))
                return expr->reason;
        }
    }
    return NULL;
}

static void report_unplaced(Lowering *lowering, const Pragma *pragma)
{
    Location location = {0};
    const char *reason = swallowing_reason(lowering, pragma, &location);
    if (damage_within(lowering, pragma->line)) {
        lower_clauses(lowering, pragma, &(Cursors){0}, new_directive(lowering, pragma));
    } else if (reason) {
        error(location_of(lowering, pragma), "cannot follow this directive");
        note(location, "it lies in %s; move the marked statement to a function of its own", reason);
    } else if (is_directive(pragma, DIRECTIVE_OFFLOAD)) {
        error(location_of(lowering, pragma),
              "cannot offload this loop: it is in no code that gpcc translates");
        note(location_of(lowering, pragma), "move it to an ordinary function, outside system headers");
    } else {
        report_misplaced(lowering, pragma);
    }
}

void finish_pragmas(Lowering *lowering)
{
    FOR_EACH (const Pragma, pragma, lowering->outline.pragmas) {
        if (pragma->syntax && !pragma->is_placed)
            report_unplaced(lowering, pragma);
        Directive *directive = map_get(&lowering->directives, pragma);
        if (directive) {
            directive->number = lowering->unit->directives.count;
            list_append(&lowering->unit->directives, directive);
        }
    }
}
