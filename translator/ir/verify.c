/* Checks the rules that ir/ir.h states, so that a faulty pass is caught before the next one runs. */
#include "ir/build.h"
#include "ir/describe.h"
#include "ir/walk.h"

enum {
    ANY_NUMBER = -1
};

static int operands_wanted(ExprKind kind)
{
    switch (kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_STRING:
    case EXPR_VARIABLE:
        return 0;
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
    case EXPR_PART:
    case EXPR_LITERAL:
    case EXPR_ADDRESS:
    case EXPR_DECAY:
    case EXPR_CONVERT:
    case EXPR_UNARY:
        return 1;
    case EXPR_BINARY:
    case EXPR_OFFSET:
    case EXPR_DIFFERENCE:
    case EXPR_COMMA:
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
        return 2;
    case EXPR_CONDITIONAL:
        return 3;
    default:
        return ANY_NUMBER;
    }
}

static bool is_pointer(const Type *type)
{
    return type->kind == TYPE_POINTER;
}

static bool is_real_beside(const Type *real, const Type *complex)
{
    return complex->kind == TYPE_COMPLEX && complex->element == real;
}

static bool can_combine(Operator op, const Type *left, const Type *right)
{
    if (op == OP_AND || op == OP_OR)
        return is_scalar(left) && is_scalar(right);
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
        return is_integer(left) && is_integer(right);
    if (left == right)
        return op != OP_NONE && is_scalar(left);
    return is_real_beside(left, right) || is_real_beside(right, left);
}

static bool is_valid_binary(const Expr *expr, const Type *left, const Type *right)
{
    if (!can_combine(expr->op, left, right))
        return false;
    if (is_comparison(expr->op) || expr->op == OP_AND || expr->op == OP_OR)
        return expr->type == int_type();
    return expr->type == (right->kind == TYPE_COMPLEX ? right : left);
}

static bool is_valid_step(Operator op, const Type *pointer, const Type *elements)
{
    return is_pointer(pointer) && is_integer(elements) && (op == OP_ADD || op == OP_SUBTRACT);
}

static bool is_valid_call(const Expr *call)
{
    const Function *callee = call->function;
    if (call->type != callee->result || call->operand_count < callee->parameters.count)
        return false;
    FOR_EACH (const Variable, parameter, callee->parameters)
        if (call->operands[parameter_index]->type != parameter->type)
            return false;
    return callee->is_variadic || call->operand_count == callee->parameters.count;
}

static const Type *member_type(const Expr *aggregate, int index)
{
    const Type *type = aggregate->type;
    if (type->kind == TYPE_COMPLEX)
        return index < 2 ? type->element : NULL;
    if (type->kind == TYPE_ARRAY)
        return index < type->length ? type->element : NULL;
    if (type->is_union)
        return index == 0 && aggregate->field ? aggregate->field->type : NULL;
    return index < type->fields.count ? ((const Field *)type->fields.items[index])->type : NULL;
}

static bool is_valid_aggregate(const Expr *expr)
{
    for (int i = 0; i < expr->operand_count; i++)
        if (expr->operands[i] && expr->operands[i]->type != member_type(expr, i))
            return false;
    return expr->type->kind == TYPE_RECORD || expr->type->kind == TYPE_ARRAY ||
           expr->type->kind == TYPE_COMPLEX;
}

static bool is_constant_within(const Expr *expr, long least, long most)
{
    return expr->kind == EXPR_INTEGER && expr->integer >= least && expr->integer <= most;
}

static bool is_lane_count(const Expr *width)
{
    if (width->kind != EXPR_INTEGER)
        return width->type == int_type();
    return width->integer > 0 && (width->integer & (width->integer - 1)) == 0;
}

static bool is_valid_intrinsic(const Expr *expr)
{
    switch (expr->intrinsic) {
    case INTRINSIC_BLOCK_INDEX:
    case INTRINSIC_LOCAL_INDEX:
    case INTRINSIC_BLOCK_SIZE:
    case INTRINSIC_BLOCK_COUNT:
        return expr->operand_count == 1 && is_constant_within(expr->operands[0], 0, 2) &&
               expr->type == int_type();
    case INTRINSIC_BARRIER:
        return expr->operand_count == 0 && expr->type == void_type();
    case INTRINSIC_LANE_FOLD:
        return expr->operand_count == 2 && expr->op != OP_NONE && is_arithmetic(expr->type) &&
               expr->type == expr->operands[0]->type && is_lane_count(expr->operands[1]);
    default:
        return true;
    }
}

static bool has_valid_types(const Expr *expr)
{
    const Type *type = expr->type;
    const Expr *operand = expr->operand_count > 0 ? expr->operands[0] : NULL;
    const Type *first = operand ? operand->type : void_type();
    const Type *second = expr->operand_count > 1 && expr->operands[1] ? expr->operands[1]->type : void_type();
    switch (expr->kind) {
    case EXPR_INTEGER:
        return is_integer(type) || (is_pointer(type) && expr->integer == 0);
    case EXPR_REAL:
        return type->kind == TYPE_REAL;
    case EXPR_STRING:
        return type->kind == TYPE_ARRAY && expr->bytes;
    case EXPR_VARIABLE:
        return type == expr->variable->type;
    case EXPR_DEREFERENCE:
        return is_pointer(first) && type == first->element;
    case EXPR_MEMBER:
        return list_contains(&first->fields, expr->field) && type == expr->field->type;
    case EXPR_PART:
        return is_real_beside(type, first);
    case EXPR_LITERAL:
        return type == expr->variable->type && type == first;
    case EXPR_ADDRESS:
        return is_lvalue(operand) && type == pointer_type(first);
    case EXPR_DECAY:
        return first->kind == TYPE_ARRAY && type == pointer_type(first->element);
    case EXPR_CONVERT:
        return type->kind == TYPE_VOID || (is_scalar(type) && is_scalar(first));
    case EXPR_UNARY:
        return is_scalar(first) && type == (expr->op == OP_NOT ? int_type() : first);
    case EXPR_BINARY:
        return is_valid_binary(expr, first, second);
    case EXPR_OFFSET:
        return type == first && is_valid_step(expr->op, first, second);
    case EXPR_DIFFERENCE:
        return is_pointer(first) && first == second && is_integer(type);
    case EXPR_CONDITIONAL:
        return is_scalar(first) && type == second && type == expr->operands[2]->type;
    case EXPR_COMMA:
        return type == second;
    case EXPR_ASSIGN:
        return is_lvalue(operand) && type == first && type == second;
    case EXPR_UPDATE:
        return is_lvalue(operand) && type == first &&
               (is_valid_step(expr->op, first, second) || can_combine(expr->op, expr->computation, second));
    case EXPR_CALL:
        return is_valid_call(expr);
    case EXPR_AGGREGATE:
        return is_valid_aggregate(expr);
    case EXPR_BLOCK:
        return expr->statements && expr->statements->kind == STMT_BLOCK && type == first;
    case EXPR_INTRINSIC:
        return is_valid_intrinsic(expr);
    case EXPR_UNSUPPORTED:
        return expr->reason != NULL;
    default:
        return true;
    }
}

static const char *expr_fault(const Expr *expr)
{
    const int wanted = operands_wanted(expr->kind);
    if (!expr->type)
        return "an expression has no type";
    if (wanted != ANY_NUMBER && wanted != expr->operand_count)
        return "an expression has the wrong number of operands";
    for (int i = 0; i < expr->operand_count; i++)
        if (expr->operands[i] ? !expr->operands[i]->type : expr->kind != EXPR_AGGREGATE)
            return "an operand is missing or has no type";
    if (!has_valid_types(expr))
        return format("a node '%s%s' of type '%s' does not fit its operands", expr_name(expr->kind),
                      operator_spelling(expr->op), describe_type(expr->type));
    return NULL;
}

static const char *stmt_fault(const Stmt *statement, const Function *function)
{
    const StmtKind kind = statement->kind;
    const Expr *value = statement->value;
    const bool has_body = is_loop(statement) || kind == STMT_IF || kind == STMT_SWITCH;
    if (has_body && (!statement->body || statement->body->kind != STMT_BLOCK))
        return "a body is not a block";
    if (statement->otherwise && statement->otherwise->kind != STMT_BLOCK)
        return "an 'else' is not a block";
    if (statement->condition ? !is_scalar(statement->condition->type) : has_body && kind != STMT_FOR)
        return "a condition is missing or not a scalar";
    if (kind == STMT_DECLARE && (!statement->variable || (value && value->type != statement->variable->type)))
        return "an initial value does not have its variable's type";
    if (statement->length && statement->length->type != long_type())
        return "an array's length is not a long";
    if (kind == STMT_EXPRESSION && !value)
        return "an expression statement is empty";
    if (kind == STMT_CASE && value && value->kind != EXPR_INTEGER)
        return "a case is not a constant";
    if (kind == STMT_RETURN && value && value->type != function->result)
        return "a returned value does not have the function's type";
    if ((kind == STMT_LABEL || kind == STMT_GOTO || kind == STMT_UNSUPPORTED) && !statement->name)
        return "a statement has no name";
    return NULL;
}

static bool is_seen_again(Map *seen, const void *node)
{
    const bool was_seen = map_get(seen, node) != NULL;
    map_put(seen, node, node);
    return was_seen;
}

const char *find_violation(const Function *function, Location *where)
{
    static const char twice[] = "a node is in the tree twice";
    Map seen = {0};
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Expr, expr, nodes.expressions) {
        const char *fault = is_seen_again(&seen, expr) ? twice : expr_fault(expr);
        *where = expr->location;
        if (fault)
            return fault;
    }
    FOR_EACH (const Stmt, statement, nodes.statements) {
        const char *fault = is_seen_again(&seen, statement) ? twice : stmt_fault(statement, function);
        *where = statement->location;
        if (fault)
            return fault;
    }
    return NULL;
}

void verify_function(const Function *function, const char *pass)
{
    Location where = {0};
    const char *fault = find_violation(function, &where);
    if (fault)
        internal_error(where.file ? where : function->location, "invalid IR in '%s' after %s: %s",
                       function->name, pass, fault);
}
