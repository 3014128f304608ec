/* Lowers calls. Built-ins that are only hints or constants leave no call behind. */
#include <math.h>
#include <string.h>

#include "frontend/lowering.h"
#include "ir/describe.h"
#include "ir/library.h"
#include "ir/walk.h"

/* A null cursor unless the expression is a function's name, however it is dressed. */
static CXCursor named_function(Lowering *lowering, CXCursor callee)
{
    callee = as_written(callee);
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(callee);
    if (kind == CXUnaryOperator_Deref || kind == CXUnaryOperator_AddrOf || kind == CXUnaryOperator_Extension)
        return named_function(lowering, children_of(callee).items[0]);
    if (callee.kind == CXCursor_GenericSelectionExpr)
        return named_function(lowering, generic_choice(lowering, callee));
    const CXCursor declaration =
        callee.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(callee) : callee;
    return declaration.kind == CXCursor_FunctionDecl ? declaration : clang_getNullCursor();
}

static bool is_empty_string(const Expr *expr)
{
    expr = without_conversions(expr);
    return expr->kind == EXPR_DECAY && expr->operands[0]->kind == EXPR_STRING &&
           expr->operands[0]->bytes[0] == '\0';
}

/* The arguments from number 'first' on. */
static bool are_pure(const List *arguments, int first)
{
    for (int i = first; i < arguments->count; i++)
        if (!is_pure(arguments->items[i]))
            return false;
    return true;
}

/* NULL for an ordinary call. */
static Expr *lower_built_in(Lowering *lowering, CXCursor cursor, Span name, const List *arguments)
{
    const Outline *outline = &lowering->outline;
    const Type *type = type_of_value(lowering, cursor);
    Expr *first = arguments->count > 0 ? arguments->items[0] : NULL;
    if (token_is_any(outline, name, "__builtin_inf __builtin_inff __builtin_huge_val __builtin_huge_valf"))
        return new_real(type, INFINITY);
    if (token_is_any(outline, name, "__builtin_nan __builtin_nanf") && first && is_empty_string(first))
        return new_real(type, NAN);
    if (token_is(outline, name, "__builtin_complex") && type->kind == TYPE_COMPLEX)
        return new_expr_from_list(EXPR_AGGREGATE, type, arguments);
    if (token_is_any(outline, name,
                     "__builtin_expect __builtin_expect_with_probability __builtin_assume_aligned") &&
        first && are_pure(arguments, 1))
        return convert_to(first, type);
    if (token_is_any(outline, name, "__builtin_prefetch __builtin_unreachable") && are_pure(arguments, 0))
        return convert_to(new_integer(int_type(), 0), void_type());
    return NULL;
}

/* Without a prototype in sight, arguments are only promoted. False if they do not suit the definition. */
static bool fit_arguments(const Function *function, List *arguments)
{
    const int wanted = function->parameters.count;
    if (arguments->count < wanted || (arguments->count > wanted && !function->is_variadic))
        return false;
    FOR_EACH (const Variable, parameter, function->parameters) {
        Expr *argument = arguments->items[parameter_index];
        const Type *given = argument->type;
        const bool is_alike =
            is_integer(given) ? is_integer(parameter->type) : given->kind == parameter->type->kind;
        if (!is_alike)
            return false;
        arguments->items[parameter_index] = convert_to(argument, parameter->type);
    }
    return true;
}

static const char *pointer_name(const Expr *pointer)
{
    pointer = without_conversions(pointer);
    if (pointer->kind == EXPR_MEMBER)
        return pointer->field->name;
    if (pointer->kind == EXPR_VARIABLE)
        return pointer->variable->name;
    const bool is_element =
        pointer->kind == EXPR_DEREFERENCE || pointer->kind == EXPR_OFFSET || pointer->kind == EXPR_DECAY;
    return is_element ? pointer_name(pointer->operands[0]) : "pointer";
}

/* On the host it may do anything. Its operand is a call that a marked loop can take further. */
static Expr *lower_indirect_call(Lowering *lowering, CXCursor cursor)
{
    Expr *whole = lower_unsupported(lowering, cursor, "a call through a pointer");
    Function *function = new_function(pointer_name(whole->operands[0]), whole->type);
    function->kind = FUNCTION_INDIRECT;
    function->unit = lowering->unit;
    List arguments = {0};
    for (int i = 0; i < whole->operand_count; i++) {
        list_append(&function->parameters, new_variable(i ? "argument" : "callee", whole->operands[i]->type));
        list_append(&arguments, whole->operands[i]);
    }
    whole->operands[0] = new_call(function, &arguments);
    whole->operand_count = 1;
    whole->construct = CONSTRUCT_INDIRECT_CALL;
    return whole;
}

/* libclang lists the memory order second. It comes last here, as in the text of most of them. */
Expr *lower_atomic_operation(Lowering *lowering, CXCursor cursor, const char *name)
{
    const Cursors children = expression_children(cursor);
    Function *function = new_function(name, type_of_value(lowering, cursor));
    function->is_system = true;
    List arguments = {0};
    for (int i = 0; i < children.count; i++) {
        const int position = i == 0 ? 0 : i + 1 < children.count ? i + 1 : 1;
        const Expr *argument = lower_expr(lowering, children.items[position]);
        list_append(&arguments, argument);
        list_append(&function->parameters, new_variable("argument", argument->type));
    }
    return new_call(function, &arguments);
}

/* As sqrtl, which is no more than an operator on a type that the IR lacks. */
static bool is_pure_in_long_double(const Function *function)
{
    const size_t length = strlen(function->name);
    Function plain = *function;
    plain.name = copy_string(function->name, length - 1);
    const LibraryFunction *library = function->name[length - 1] == 'l' ? find_library_function(&plain) : NULL;
    return library && library->kind == LIBRARY_PURE && strcmp(library->name, "lgamma") != 0;
}

Expr *lower_call(Lowering *lowering, CXCursor cursor)
{
    const Cursors children = children_of(cursor);
    const CXCursor declaration = named_function(lowering, children.items[0]);
    if (clang_Cursor_isNull(declaration))
        return lower_indirect_call(lowering, cursor);
    List arguments = {0};
    for (int i = 1; i < children.count; i++)
        list_append(&arguments, lower_expr(lowering, children.items[i]));
    Expr *built_in = lower_built_in(lowering, cursor, span_of(as_written(children.items[0])), &arguments);
    if (built_in)
        return built_in;

    const Symbol *symbol = function_symbol(lowering, declaration);
    Function *function = symbol->function;
    const Type *type = type_of_value(lowering, cursor);
    if (type->kind == TYPE_UNSUPPORTED && is_pure_in_long_double(function))
        return blame_type(new_unsupported(NULL, type, &arguments), type);
    const char *problem = NULL;
    if (symbol->is_weak)
        problem = "which is weak, so that another file may replace it";
    else if (type->kind == TYPE_UNSUPPORTED)
        problem = format("which returns a value of type '%s'", describe_type(type));
    else if (type != function->result || !fit_arguments(function, &arguments))
        problem = function->is_system ? "which gpcc does not know" : "which does not match its definition";
    if (!problem)
        return new_call(function, &arguments);
    /* No call node shows that it runs. */
    symbol_named(lowering, symbol->name)->is_addressed = true;
    Expr *call = new_unsupported(format("a call of '%s', %s", function->name, problem), type, &arguments);
    call->construct = CONSTRUCT_CALL;
    return call;
}
