/* Lowers statements. The text says where each part is, and libclang's tree is asked for that part, so
   that whatever libclang dropped becomes an unsupported node instead of vanishing. */
#include "frontend/lowering.h"
#include "support/intern.h"

enum {
    WIDEST_CASE_RANGE = 1024
};

static int lower_statement(Lowering *lowering, Cursors *cursors, int at, Stmt *block);

Stmt *append_new(const Lowering *lowering, Stmt *block, StmtKind kind, Span span)
{
    Stmt *statement = new_stmt(kind, location_at(&lowering->outline, span.begin));
    statement->span = span;
    statement->pragmas_begin = span.begin;
    append_stmt(block, statement);
    return statement;
}

Stmt *append_unsupported(Lowering *lowering, Stmt *block, Span span, const char *reason)
{
    assume_addressed(lowering, span);
    Stmt *statement = append_new(lowering, block, STMT_UNSUPPORTED, span);
    statement->name = reason;
    return statement;
}

/* Stands wherever control leaves the scope of a variable that has a 'cleanup' attribute. */
static void append_cleanup(Lowering *lowering, Stmt *block, int at)
{
    append_unsupported(lowering, block, (Span){at, at}, "a variable with a 'cleanup' attribute");
}

/* NULL if the span is blank. */
static Expr *lower_part(Lowering *lowering, Cursors *cursors, Span span)
{
    span = trimmed(&lowering->outline, span);
    return span.begin < span.end ? lower_whole(lowering, take_within(cursors, span), span, NULL) : NULL;
}

static Expr *lower_condition(Lowering *lowering, Cursors *cursors, Span span)
{
    Expr *condition = lower_part(lowering, cursors, span);
    return condition && !is_scalar(condition->type) ? convert_to(condition, bool_type()) : condition;
}

/* Returns the end of the parentheses that follow 'at'. */
static int lower_test(Lowering *lowering, Cursors *cursors, int at, Stmt *statement)
{
    const Span parentheses = group_at(&lowering->outline, at);
    statement->condition =
        lower_condition(lowering, cursors, (Span){parentheses.begin + 1, parentheses.end - 1});
    if (!statement->condition)
        statement->condition =
            unsupported_text(lowering, parentheses, "code that gpcc cannot read", int_type());
    return parentheses.end;
}

static Stmt *lower_body(Lowering *lowering, Cursors *cursors, int at)
{
    at = token_at(&lowering->outline, at).begin;
    const List pragmas = pragmas_above(lowering, at);
    const Pragma *first = pragmas.count > 0 ? pragmas.items[0] : NULL;
    Stmt *body = append_new(lowering, new_block(), STMT_BLOCK, (Span){at, at});
    body->span.end = lower_statement(lowering, cursors, at, body);
    if (first)
        body->span.begin = body->pragmas_begin = first->line.begin;
    Stmt *only = body->children.count == 1 ? body->children.items[0] : NULL;
    return only && only->has_braces && !first ? only : body;
}

static Stmt *lower_breakable_body(Lowering *lowering, Cursors *cursors, int at, bool is_loop_body)
{
    const int outside = lowering->scope.cleanups_outside;
    if (is_loop_body)
        lowering->scope.cleanups_outside = lowering->scope.cleanups;
    Stmt *body = lower_body(lowering, cursors, at);
    lowering->scope.cleanups_outside = outside;
    return body;
}

static int lower_if(Lowering *lowering, Cursors *parts, int at, Stmt *statement)
{
    statement->body = lower_body(lowering, parts, lower_test(lowering, parts, at, statement));
    const Span next = token_at(&lowering->outline, statement->body->span.end);
    if (!token_is(&lowering->outline, next, "else"))
        return statement->body->span.end;
    statement->otherwise = lower_body(lowering, parts, next.end);
    return statement->otherwise->span.end;
}

static int lower_while(Lowering *lowering, Cursors *parts, int at, Stmt *statement)
{
    statement->body = lower_breakable_body(lowering, parts, lower_test(lowering, parts, at, statement), true);
    return statement->body->span.end;
}

static int lower_do(Lowering *lowering, Cursors *parts, int at, Stmt *statement)
{
    const Outline *outline = &lowering->outline;
    statement->body = lower_breakable_body(lowering, parts, at, true);
    const Span keyword = token_at(outline, statement->body->span.end);
    return token_at(outline, lower_test(lowering, parts, keyword.end, statement)).end;
}

static int lower_switch(Lowering *lowering, Cursors *parts, int at, Stmt *statement)
{
    const Type *outer = lowering->scope.switch_type;
    at = lower_test(lowering, parts, at, statement);
    lowering->scope.switch_type = statement->condition->type;
    statement->body = lower_breakable_body(lowering, parts, at, false);
    lowering->scope.switch_type = outer;
    return statement->body->span.end;
}

static int lower_for(Lowering *lowering, Cursors *parts, int at, Stmt *statement)
{
    const Outline *outline = &lowering->outline;
    const Span header = group_at(outline, at);
    const int first = find_punctuation(outline, header.begin + 1, ";)");
    const int second = first < header.end - 1 ? find_punctuation(outline, first + 1, ";)") : first;
    const int visible = lowering->scope.visible.count;
    if (token_at(outline, header.begin + 1).begin < first)
        lower_statement(lowering, parts, header.begin + 1, statement);
    statement->condition = lower_condition(lowering, parts, (Span){first + 1, second});
    statement->step = lower_part(lowering, parts, (Span){second + 1, header.end - 1});
    statement->body = lower_breakable_body(lowering, parts, header.end, true);
    lowering->scope.visible.count = visible;
    return statement->body->span.end;
}

typedef struct {
    enum CXCursorKind cursor_kind;
    StmtKind kind;
    int (*lower)(Lowering *lowering, Cursors *parts, int past_keyword, Stmt *statement); /* returns its end */
} Control;

static const Control *control_for(CXCursor cursor)
{
    static const Control controls[] = {
        {CXCursor_IfStmt, STMT_IF, lower_if},    {CXCursor_WhileStmt, STMT_WHILE, lower_while},
        {CXCursor_DoStmt, STMT_DO, lower_do},    {CXCursor_SwitchStmt, STMT_SWITCH, lower_switch},
        {CXCursor_ForStmt, STMT_FOR, lower_for},
    };
    for (size_t i = 0; i < sizeof controls / sizeof *controls; i++)
        if (controls[i].cursor_kind == cursor.kind)
            return &controls[i];
    return NULL;
}

Stmt *lower_block(Lowering *lowering, CXCursor cursor)
{
    const Outline *outline = &lowering->outline;
    const int begin = offset_of(cursor);
    Stmt *block = append_new(lowering, new_block(), STMT_BLOCK, (Span){begin, begin});
    block->has_braces = true;
    Cursors children = children_of(cursor);
    const int visible = lowering->scope.visible.count;
    const int cleanups = lowering->scope.cleanups;
    Span next = token_at(outline, begin + 1);
    while (next.begin < outline->length && !token_is(outline, next, "}"))
        next = token_at(outline, lower_statement(lowering, &children, next.begin, block));
    append_standalone_openmp(lowering, next.begin, block);
    if (lowering->scope.cleanups > cleanups)
        append_cleanup(lowering, block, next.begin);
    lowering->scope.visible.count = visible;
    lowering->scope.cleanups = cleanups;
    block->span.end = next.end;
    return block;
}

/* GNU's local labels can share a name. */
static const char *label_name(Lowering *lowering, CXCursor label)
{
    Scope *scope = &lowering->scope;
    const void *key = lowering->outline.code + offset_of(label);
    const char *name = map_get(&scope->label_names, key);
    if (name)
        return name;
    name = intern(name_of(label));
    while (map_get(&scope->labels_in_use, name))
        name = intern(format("%s_%zu", name, scope->labels_in_use.count));
    map_put(&scope->labels_in_use, name, name);
    map_put(&scope->label_names, key, name);
    return name;
}

static void lower_case(Lowering *lowering, Cursors *parts, Span span, Stmt *block)
{
    const Type *type = lowering->scope.switch_type;
    const char *reason = why_unreadable(lowering, span);
    long first = 0;
    if (!reason && (!is_integer(type) || type->size > (long)sizeof first ||
                    !evaluate_integer(take_within(parts, span), &first)))
        reason = "a 'case' of this type";
    long last = first;
    evaluate_integer(take_within(parts, span), &last);
    const unsigned long more = (unsigned long)last - (unsigned long)first;
    if (!reason && more >= WIDEST_CASE_RANGE)
        reason = format("a 'case' range of more than %d values", WIDEST_CASE_RANGE);
    /* An unsupported label still shows that the switch can jump here. */
    for (unsigned long i = 0; i <= (reason ? 0 : more); i++) {
        Expr *value = new_integer(is_integer(type) ? type : int_type(), (long)((unsigned long)first + i));
        append_new(lowering, block, STMT_CASE, span)->value = placed(lowering, value, span);
    }
    if (reason)
        append_unsupported(lowering, block, span, reason);
}

static int lower_labelled(Lowering *lowering, CXCursor cursor, int at, Stmt *block)
{
    const Span span = {at, label_end(&lowering->outline, at)};
    Cursors parts = children_of(cursor);
    if (cursor.kind == CXCursor_CaseStmt)
        lower_case(lowering, &parts, span, block);
    else if (cursor.kind == CXCursor_DefaultStmt)
        append_new(lowering, block, STMT_CASE, span);
    else
        append_new(lowering, block, STMT_LABEL, span)->name = label_name(lowering, cursor);
    if (token_is(&lowering->outline, token_at(&lowering->outline, span.end), "}"))
        return span.end;
    return lower_statement(lowering, &parts, span.end, block);
}

static void lower_return(Lowering *lowering, CXCursor cursor, Span span, Stmt *block)
{
    Cursors parts = children_of(cursor);
    const Span keyword = token_at(&lowering->outline, span.begin);
    Expr *value = lower_part(lowering, &parts, (Span){keyword.end, span.end - 1});
    if (lowering->scope.cleanups > 0)
        append_cleanup(lowering, block, span.begin);
    append_new(lowering, block, STMT_RETURN, span)->value =
        value ? convert_to(value, lowering->scope.function->result) : NULL;
}

static void lower_jump(Lowering *lowering, CXCursor cursor, Span span, Stmt *block)
{
    const bool is_goto = cursor.kind == CXCursor_GotoStmt;
    if (lowering->scope.cleanups > (is_goto ? 0 : lowering->scope.cleanups_outside))
        append_cleanup(lowering, block, span.begin);
    if (is_goto)
        append_new(lowering, block, STMT_GOTO, span)->name =
            label_name(lowering, clang_getCursorReferenced(children_of(cursor).items[0]));
    else
        append_new(lowering, block, cursor.kind == CXCursor_BreakStmt ? STMT_BREAK : STMT_CONTINUE, span);
}

/* ';', or attributes before it, as in '__attribute__((fallthrough));'. */
static bool is_empty_statement(const Outline *outline, Span span)
{
    Span group = group_at(outline, span.begin);
    while (token_is_any(outline, group, "__attribute__ __attribute") || outline->code[group.begin] == '[')
        group = group_at(outline,
                         outline->code[group.begin] == '[' ? group.end : group_at(outline, group.end).end);
    return token_is(outline, group, ";");
}

static const char *why_not_lowered(Lowering *lowering, CXCursor cursor, Span span)
{
    const Span function = nested_function_name(&lowering->outline, span.begin);
    if (function.end) {
        const char *name = span_text(&lowering->outline, function);
        distrust_name(lowering, name);
        return format("the nested function '%s'", name);
    }
    if (cursor.kind == CXCursor_AsmStmt ||
        token_is_any(&lowering->outline, token_at(&lowering->outline, span.begin), "__asm__ __asm"))
        return "inline assembly";
    if (cursor.kind == CXCursor_IndirectGotoStmt)
        return "a computed 'goto'";
    const char *reason = why_unreadable(lowering, span);
    return reason ? reason : "code that gpcc cannot read";
}

static void lower_simple(Lowering *lowering, CXCursor cursor, Span span, Stmt *block)
{
    const Outline *outline = &lowering->outline;
    const bool is_whole = !clang_Cursor_isNull(cursor) && outline->code[span.end - 1] == ';';
    const bool is_jump = cursor.kind == CXCursor_GotoStmt || cursor.kind == CXCursor_BreakStmt ||
                         cursor.kind == CXCursor_ContinueStmt;
    if (is_empty_statement(outline, span))
        append_new(lowering, block, STMT_BLOCK, span);
    else if (is_whole && cursor.kind == CXCursor_DeclStmt)
        lower_declaration(lowering, cursor, span, block);
    else if (is_whole && clang_isExpression(cursor.kind))
        append_new(lowering, block, STMT_EXPRESSION, span)->value =
            lower_whole(lowering, cursor, trimmed(outline, (Span){span.begin, span.end - 1}), NULL);
    else if (is_whole && cursor.kind == CXCursor_ReturnStmt && offset_of(cursor) == span.begin)
        lower_return(lowering, cursor, span, block);
    else if (is_whole && is_jump && offset_of(cursor) == span.begin && !damage_within(lowering, span))
        lower_jump(lowering, cursor, span, block);
    else
        append_unsupported(lowering, block, span, why_not_lowered(lowering, cursor, span));
}

/* 'cursor' is the one that begins exactly at 'at', or null. */
static int lower_bare_statement(Lowering *lowering, Cursors *cursors, CXCursor cursor, int at, Stmt *block)
{
    const Outline *outline = &lowering->outline;
    const Span first = token_at(outline, at);
    const Control *control = control_for(cursor);
    if (control) {
        Cursors parts = children_of(cursor);
        Stmt *statement = append_new(lowering, block, control->kind, first);
        statement->span.end = control->lower(lowering, &parts, first.end, statement);
        return statement->span.end;
    }
    if (cursor.kind == CXCursor_CompoundStmt && token_is(outline, first, "{")) {
        Stmt *inner = lower_block(lowering, cursor);
        append_stmt(block, inner);
        return inner->span.end;
    }
    if (cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_CaseStmt ||
        cursor.kind == CXCursor_DefaultStmt)
        return lower_labelled(lowering, cursor, at, block);

    const Span span = {at, statement_end(outline, at)};
    /* A 'case' that libclang dropped must still show that the switch can jump here. */
    if (token_is_any(outline, first, "case default") && lowering->scope.switch_type)
        append_new(lowering, block, STMT_CASE, first)->value = new_integer(int_type(), 0);
    /* libclang begins a declaration after '__extension__' and attributes. */
    if (clang_Cursor_isNull(cursor) && token_is_any(outline, first, "__extension__ __attribute__ ["))
        cursor = take_within(cursors, span);
    if (span.begin < span.end)
        lower_simple(lowering, cursor, span, block);
    return span.end;
}

/* Appends what the statement at or after 'at' becomes, and returns its end. */
static int lower_statement(Lowering *lowering, Cursors *cursors, int at, Stmt *block)
{
    at = token_at(&lowering->outline, at).begin;
    append_standalone_openmp(lowering, at, block);
    Cursors arguments = {0};
    const CXCursor cursor = take_statement(lowering, cursors, at, &arguments);
    const int first = block->children.count;
    const int end = lower_bare_statement(lowering, cursors, cursor, at, block);
    attach_pragmas(lowering, at, &arguments, block, first);
    return end;
}
