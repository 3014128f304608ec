/* Lowers the declarations inside a function, and the function itself. */
#include "frontend/lowering.h"
#include "support/arena.h"

/* An error in a plain variable's initial value spoils only that value. */
static const char *why_declaration_unreadable(const Lowering *lowering, const Cursors *declarations,
                                              Span span)
{
    for (int i = 0; i < declarations->count; i++) {
        const CXCursor declaration = declarations->items[i];
        if (clang_isInvalidDeclaration(declaration)) {
            const char *reason = why_unreadable(lowering, span);
            return reason ? reason : "a declaration that gpcc cannot read";
        }
        if (declaration.kind != CXCursor_VarDecl || !has_type_of_its_own(lowering, declaration))
            continue;
        const Span value = initializer_span(lowering, declaration);
        const char *reason = why_unreadable(lowering, (Span){span.begin, value.begin});
        if (reason)
            return reason;
        span.begin = value.end;
    }
    return why_unreadable(lowering, span);
}

static void lower_variable(Lowering *lowering, CXCursor declaration, Span span, Stmt *block)
{
    Variable *variable = new_local(lowering, declaration);
    const Span value = initializer_span(lowering, declaration);
    Expr *length = NULL;
    const bool has_extents = declare_extents(lowering, declaration, block, &length);
    list_append(&lowering->scope.visible, variable);
    if (!has_extents) {
        append_unsupported(lowering, block, span, "a variable-length array whose extents gpcc cannot tell");
        distrust_name(lowering, variable->name);
    } else if (clang_Cursor_hasVarDeclGlobalStorage(declaration)) {
        variable->storage = STORAGE_STATIC_LOCAL;
        variable->is_defined = true;
        variable->declared_at = span.end;
        assume_addressed(lowering, value);
        set_constant_initializer(lowering, variable, declaration);
    } else {
        Stmt *statement = new_declare(variable, NULL);
        statement->length = length;
        if (value.begin < value.end)
            statement->value =
                lower_whole(lowering, clang_Cursor_getVarDeclInitializer(declaration), value, variable->type);
        append_stmt(block, statement);
    }
    if (has_attribute(lowering, declaration, "cleanup __cleanup__")) {
        assume_addressed(lowering, span);
        lowering->scope.cleanups++;
    }
}

static void lower_declarator(Lowering *lowering, CXCursor declaration, Span span, Stmt *block)
{
    if (declaration.kind == CXCursor_FunctionDecl)
        attach_routine(lowering, declaration);
    else if (declaration.kind == CXCursor_VarDecl &&
             clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage)
        lower_variable(lowering, declaration, span, block);
    else if (declaration.kind == CXCursor_TypedefDecl && !declare_extents(lowering, declaration, block, NULL))
        append_unsupported(lowering, block, span, "a variable-length array whose extents gpcc cannot tell");
}

void lower_declaration(Lowering *lowering, CXCursor cursor, Span span, Stmt *block)
{
    const Cursors declarations = children_of(cursor);
    const char *reason = why_declaration_unreadable(lowering, &declarations, span);
    if (!reason && span_of(cursor).end != span.end)
        reason = "a declaration that gpcc cannot read";
    if (reason) {
        append_unsupported(lowering, block, span, reason);
        for (int i = 0; i < declarations.count; i++)
            distrust_declaration(lowering, declarations.items[i]);
        return;
    }
    const int first = block->children.count;
    for (int i = 0; i < declarations.count; i++)
        lower_declarator(lowering, declarations.items[i], span, block);
    for (int i = first; i < block->children.count; i++) {
        Stmt *statement = block->children.items[i];
        statement->span = span;
        statement->pragmas_begin = span.begin;
    }
}

/* The hidden variables of the parameters come first in the body. */
static List declare_parameters(Lowering *lowering, CXCursor definition)
{
    Stmt *prologue = new_block();
    FOR_EACH (Variable, parameter, lowering->scope.function->parameters) {
        list_append(&lowering->scope.visible, parameter);
        const CXCursor declaration = clang_Cursor_getArgument(definition, (unsigned)parameter_index);
        if (!declare_extents(lowering, declaration, prologue, NULL))
            distrust_name(lowering, parameter->name);
    }
    return prologue->children;
}

static Stmt *unreadable_body(Lowering *lowering, Span braces, const char *reason)
{
    Stmt *body = append_new(lowering, new_block(), STMT_BLOCK, braces);
    body->has_braces = true;
    append_unsupported(lowering, body, (Span){braces.begin + 1, braces.end - 1}, reason);
    return body;
}

void lower_function(Lowering *lowering, const Symbol *symbol)
{
    const Outline *outline = &lowering->outline;
    Function *function = symbol->function;
    const Cursors children = children_of(symbol->definition);
    const CXCursor body = children.count > 0 ? children.items[children.count - 1] : clang_getNullCursor();
    const bool has_block = body.kind == CXCursor_CompoundStmt;
    const Span braces = group_at(
        outline, has_block ? offset_of(body) : find_punctuation(outline, offset_of(symbol->definition), "{"));
    function->span = (Span){declaration_begin(outline, span_of(symbol->definition).begin), braces.end};
    lowering->scope = (Scope){.function = function};

    /* The function's own name is distrusted if the rest is, and would hide the cause. */
    const Span name = token_at(outline, offset_of(symbol->definition));
    const char *reason = why_unreadable(lowering, (Span){function->span.begin, name.begin});
    if (!reason)
        reason = why_unreadable(lowering, (Span){name.end, braces.begin});
    if (!reason && (!has_block || clang_isInvalidDeclaration(symbol->definition)))
        reason = "a function that gpcc cannot read";
    if (reason) {
        function->body = unreadable_body(lowering, braces, reason);
    } else {
        List statements = declare_parameters(lowering, symbol->definition);
        function->body = lower_block(lowering, body);
        list_extend(&statements, &function->body->children);
        function->body->children = statements;
    }
    lowering->scope = (Scope){0};
}
