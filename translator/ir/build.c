#include "ir/build.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>

#include "support/arena.h"

Variable *new_variable(const char *name, const Type *type)
{
    Variable *variable = NEW(Variable);
    *variable = (Variable){.name = name, .type = type};
    return variable;
}

Function *new_function(const char *name, const Type *result)
{
    Function *function = NEW(Function);
    *function = (Function){.name = name, .result = result};
    return function;
}

Expr *new_expr_from_list(ExprKind kind, const Type *type, const List *operands)
{
    Expr *expr = NEW(Expr);
    *expr = (Expr){.kind = kind, .type = type, .operand_count = operands->count};
    expr->operands = NEW_ARRAY(Expr *, operands->count);
    for (int i = 0; i < operands->count; i++)
        expr->operands[i] = operands->items[i];
    if (operands->count > 0 && expr->operands[0])
        expr->location = expr->operands[0]->location;
    return expr;
}

Expr *new_expr(ExprKind kind, const Type *type, int operand_count, ...)
{
    List operands = {0};
    va_list arguments;
    va_start(arguments, operand_count);
    for (int i = 0; i < operand_count; i++)
        list_append(&operands, va_arg(arguments, Expr *));
    va_end(arguments);
    return new_expr_from_list(kind, type, &operands);
}

static long wrap(const Type *type, long value)
{
    if (type->kind == TYPE_BOOL)
        return value != 0;
    if (type->size >= (long)sizeof value)
        return value;
    const long modulus = 1L << (type->size * CHAR_BIT);
    value &= modulus - 1;
    return type->is_signed && value >= modulus / 2 ? value - modulus : value;
}

Expr *new_integer(const Type *type, long value)
{
    Expr *expr = new_expr(EXPR_INTEGER, type, 0);
    expr->integer = wrap(type, value);
    return expr;
}

Expr *new_long(long value)
{
    return new_integer(long_type(), value);
}

Expr *new_real(const Type *type, double value)
{
    Expr *expr = new_expr(EXPR_REAL, type, 0);
    expr->real = type->size == sizeof(float) ? (float)value : value;
    return expr;
}

Expr *new_reference(Variable *variable)
{
    Expr *expr = new_expr(EXPR_VARIABLE, variable->type, 0);
    expr->variable = variable;
    return expr;
}

Expr *new_dereference(Expr *pointer)
{
    return new_expr(EXPR_DEREFERENCE, pointer->type->element, 1, pointer);
}

Expr *new_address(Expr *lvalue)
{
    return new_expr(EXPR_ADDRESS, pointer_type(lvalue->type), 1, lvalue);
}

Expr *new_member(Expr *record, const Field *field)
{
    Expr *expr = new_expr(EXPR_MEMBER, field->type, 1, record);
    expr->field = field;
    return expr;
}

Expr *new_offset(Expr *pointer, Expr *elements)
{
    Expr *expr = new_expr(EXPR_OFFSET, pointer->type, 2, pointer, elements);
    expr->op = OP_ADD;
    return expr;
}

Expr *new_convert(Expr *value, const Type *type)
{
    return value->type == type ? value : new_expr(EXPR_CONVERT, type, 1, value);
}

Expr *new_unary(Operator op, Expr *operand)
{
    Expr *expr = new_expr(EXPR_UNARY, op == OP_NOT ? int_type() : operand->type, 1, operand);
    expr->op = op;
    return expr;
}

Expr *new_binary(Operator op, Expr *left, Expr *right)
{
    const Type *type = right->type->kind == TYPE_COMPLEX ? right->type : left->type;
    if (is_comparison(op) || op == OP_AND || op == OP_OR)
        type = int_type();
    Expr *expr = new_expr(EXPR_BINARY, type, 2, left, right);
    expr->op = op;
    return expr;
}

Expr *new_conditional(Expr *condition, Expr *then, Expr *otherwise)
{
    return new_expr(EXPR_CONDITIONAL, then->type, 3, condition, then, otherwise);
}

Expr *new_comma(Expr *effect, Expr *value)
{
    return new_expr(EXPR_COMMA, value->type, 2, effect, value);
}

Expr *new_assign(Expr *target, Expr *value)
{
    return new_expr(EXPR_ASSIGN, target->type, 2, target, new_convert(value, target->type));
}

Expr *new_update(Operator op, Expr *target, Expr *value)
{
    Expr *expr = new_expr(EXPR_UPDATE, target->type, 2, target, value);
    expr->op = op;
    expr->computation = target->type->kind == TYPE_POINTER ? target->type : value->type;
    return expr;
}

Expr *new_call(Function *function, const List *arguments)
{
    Expr *expr = new_expr_from_list(EXPR_CALL, function->result, arguments);
    expr->function = function;
    return expr;
}

Stmt *new_stmt(StmtKind kind, Location location)
{
    Stmt *statement = NEW(Stmt);
    *statement = (Stmt){.kind = kind, .location = location};
    return statement;
}

Stmt *new_block(void)
{
    return new_stmt(STMT_BLOCK, (Location){0});
}

Stmt *new_declare(Variable *variable, Expr *value)
{
    Stmt *statement = new_stmt(STMT_DECLARE, variable->location);
    statement->variable = variable;
    statement->value = value ? new_convert(value, variable->type) : NULL;
    return statement;
}

Stmt *new_evaluate(Expr *value)
{
    Stmt *statement = new_stmt(STMT_EXPRESSION, value->location);
    statement->value = value;
    return statement;
}

Stmt *new_if(Expr *condition, Stmt *body)
{
    Stmt *statement = new_stmt(STMT_IF, condition->location);
    statement->condition = condition;
    statement->body = body;
    if (body->kind != STMT_BLOCK) {
        statement->body = new_block();
        append_stmt(statement->body, body);
    }
    return statement;
}

void append_stmt(Stmt *block, Stmt *statement)
{
    list_append(&block->children, statement);
}

bool is_comparison(Operator op)
{
    return op >= OP_LESS && op <= OP_NOT_EQUAL;
}

bool is_lvalue(const Expr *expr)
{
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_PART)
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_STRING ||
           expr->kind == EXPR_LITERAL;
}

bool is_loop(const Stmt *statement)
{
    return statement->kind == STMT_FOR || statement->kind == STMT_WHILE || statement->kind == STMT_DO;
}

const char *operator_spelling(Operator op)
{
    static const char *const spellings[] = {
        [OP_NONE] = "",         [OP_ADD] = "+",          [OP_SUBTRACT] = "-",
        [OP_MULTIPLY] = "*",    [OP_DIVIDE] = "/",       [OP_REMAINDER] = "%",
        [OP_SHIFT_LEFT] = "<<", [OP_SHIFT_RIGHT] = ">>", [OP_BIT_AND] = "&",
        [OP_BIT_OR] = "|",      [OP_BIT_XOR] = "^",      [OP_LESS] = "<",
        [OP_LESS_EQUAL] = "<=", [OP_GREATER] = ">",      [OP_GREATER_EQUAL] = ">=",
        [OP_EQUAL] = "==",      [OP_NOT_EQUAL] = "!=",   [OP_AND] = "&&",
        [OP_OR] = "||",         [OP_NEGATE] = "-",       [OP_COMPLEMENT] = "~",
        [OP_NOT] = "!",         [OP_MINIMUM] = "min",    [OP_MAXIMUM] = "max",
    };
    return spellings[op];
}

Expr *new_int(long value)
{
    return new_integer(int_type(), value);
}

Expr *element_of(Expr *array, Expr *index)
{
    return new_dereference(
        new_offset(new_expr(EXPR_DECAY, pointer_type(array->type->element), 1, array), index));
}

Variable *declare_in(Stmt *block, const char *name, Expr *value)
{
    Variable *variable = new_variable(name, value->type);
    append_stmt(block, new_declare(variable, value));
    return variable;
}

Expr *detach(Expr *node)
{
    return arena_copy(node, sizeof *node);
}

Expr *byte_offset(Expr *pointer, Expr *bytes, const Type *result)
{
    return new_convert(new_offset(new_convert(pointer, pointer_type(integer_type(1, true))), bytes), result);
}

Stmt *append_counting_loop(Stmt *block, const char *name, Expr *first, Expr *end, Expr *step)
{
    Stmt *loop = new_stmt(STMT_FOR, block->location);
    Variable *counter = new_variable(name, first->type);
    list_append(&loop->children, new_declare(counter, first));
    loop->variable = counter;
    loop->condition = new_binary(OP_LESS, new_reference(counter), end);
    loop->step = new_update(OP_ADD, new_reference(counter), step);
    loop->body = new_block();
    append_stmt(block, loop);
    return loop;
}

void append_assign(Stmt *block, Expr *target, Expr *value)
{
    append_stmt(block, new_evaluate(new_assign(target, value)));
}

Stmt *append_if(Stmt *block, Expr *condition)
{
    Stmt *body = new_block();
    append_stmt(block, new_if(condition, body));
    return body;
}

void prepend_stmts(Stmt *block, const List *statements)
{
    List all = list_copy(statements);
    list_extend(&all, &block->children);
    block->children = all;
}

Expr *identity_of(Operator op, const Type *type)
{
    if (type->kind == TYPE_COMPLEX)
        return new_expr(EXPR_AGGREGATE, type, 2, identity_of(op, type->element),
                        new_real(type->element, op == OP_ADD ? -0.0 : 0.0));
    if (op == OP_MULTIPLY || op == OP_AND)
        return new_convert(new_integer(int_type(), 1), type);
    /* -0.0 + x is x even where x is -0.0, and fmax(NaN, x) is x. */
    if (type->kind == TYPE_REAL)
        return new_real(type, op == OP_MAXIMUM || op == OP_MINIMUM ? NAN : op == OP_ADD ? -0.0 : 0.0);
    return new_convert(new_integer(int_type(), op == OP_BIT_AND ? -1 : 0), type);
}
