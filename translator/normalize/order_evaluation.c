/* gcc on x86-64 evaluates a call's arguments from right to left, and other operands from left to right.
   The exceptions that matter are in swaps_operands and assignment_steps. */
#include "normalize/order_evaluation.h"

#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/effort.h"

/* One read or write. */
typedef struct {
    const Variable *variable; /* NULL where a pointer leads to it */
    const Type *type;         /* NULL for anything at all */
    bool writes;
} Touch;

/* Stands for the output streams, which calls that print write in order. */
static const Variable streams = {.name = "streams"};

static void add_touch(List *touches, Touch touch)
{
    FOR_EACH (const Touch, known, *touches)
        if (known->variable == touch.variable && known->type == touch.type && known->writes == touch.writes)
            return;
    list_append(touches, arena_copy(&touch, sizeof touch));
}

/* The variable that holds an lvalue, through members and subscripts; NULL if a pointer leads to it. */
static const Variable *holder_of(const Expr *lvalue)
{
    while (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_PART)
        lvalue = lvalue->operands[0];
    if (lvalue->kind != EXPR_DEREFERENCE)
        return lvalue->kind == EXPR_VARIABLE || lvalue->kind == EXPR_LITERAL ? lvalue->variable : NULL;
    const Expr *pointer = lvalue->operands[0];
    while (pointer->kind == EXPR_OFFSET)
        pointer = pointer->operands[0];
    return pointer->kind == EXPR_DECAY || pointer->kind == EXPR_ADDRESS ? holder_of(pointer->operands[0])
                                                                        : NULL;
}

static void add_library_touches(List *touches, const Expr *call)
{
    const LibraryFunction *library = find_library_function(call->function);
    if (library && library->kind == LIBRARY_PURE)
        return;
    if (library && (library->kind == LIBRARY_PRINT || library->kind == LIBRARY_STOP)) {
        add_touch(touches, (Touch){.variable = &streams, .writes = true});
    } else if (library && library->kind == LIBRARY_OUTPUTS) {
        for (int i = 0; i < call->operand_count; i++)
            if (call->operands[i]->type->kind == TYPE_POINTER) {
                const Expr *target = new_dereference(call->operands[i]);
                add_touch(touches, (Touch){holder_of(target), target->type, true});
            }
    } else {
        add_touch(touches, (Touch){.writes = true});
    }
}

/* Adds what these nodes touch themselves, and collects the functions that they call. */
static void add_own_touches(List *touches, const Nodes *nodes, List *callees)
{
    Map not_read = {0};
    FOR_EACH (const Expr, expr, nodes->expressions) {
        if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY || expr->kind == EXPR_MEMBER ||
            expr->kind == EXPR_PART || expr->kind == EXPR_ASSIGN)
            map_put(&not_read, expr->operands[0], expr);
        if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE)
            add_touch(touches, (Touch){holder_of(expr->operands[0]), expr->type, true});
        else if (is_lvalue(expr) && !map_get(&not_read, expr))
            add_touch(touches, (Touch){holder_of(expr), expr->type, false});
        else if (expr->kind == EXPR_CALL && expr->function->body)
            list_add_unique(callees, expr->function);
        else if (expr->kind == EXPR_CALL)
            add_library_touches(touches, expr);
        else if (expr->kind == EXPR_UNSUPPORTED)
            add_touch(touches, (Touch){.writes = true});
    }
}

/* What a function's own body touches outside itself, and what it calls. */
typedef struct {
    List touches, callees;
} Summary;

static const Summary *summary_of(const Function *function, Map *summaries)
{
    Summary *summary = map_get(summaries, function);
    if (summary)
        return summary;
    summary = NEW(Summary);
    const Nodes nodes = nodes_of_stmt(function->body);
    List touches = {0};
    add_own_touches(&touches, &nodes, &summary->callees);
    FOR_EACH (const Touch, touch, touches)
        if (!touch->variable || touch->variable == &streams || touch->variable->storage != STORAGE_AUTOMATIC)
            list_append(&summary->touches, touch);
    map_put(summaries, function, summary);
    return summary;
}

static List touches_of(const Expr *expr, Map *summaries)
{
    List touches = {0}, callees = {0};
    const Nodes nodes = nodes_of_expr(expr);
    add_own_touches(&touches, &nodes, &callees);
    FOR_EACH (const Function, callee, callees) {
        const Summary *summary = summary_of(callee, summaries);
        FOR_EACH (const Touch, touch, summary->touches)
            add_touch(&touches, *touch);
        FOR_EACH (const Function, next, summary->callees)
            list_add_unique(&callees, next);
    }
    return touches;
}

/* C's aliasing rule, one way: whether an object of type 'whole' may hold one of type 'part'. */
static bool may_hold(const Type *whole, const Type *part)
{
    whole = innermost_element(whole);
    FOR_EACH (const Field, field, whole->fields)
        if (may_hold(field->type, part))
            return true;
    if (whole->kind == TYPE_COMPLEX && whole->element == part)
        return true;
    return part->size == 1 || (whole->kind == part->kind && whole->size == part->size);
}

static bool is_reachable(const Variable *variable)
{
    return variable != &streams && (variable->is_addressed || variable->storage != STORAGE_AUTOMATIC ||
                                    variable->type->kind == TYPE_ARRAY);
}

static bool may_meet(const Touch *first, const Touch *second)
{
    if (!first->writes && !second->writes)
        return false;
    if (first->variable && second->variable)
        return first->variable == second->variable;
    const Variable *variable = first->variable ? first->variable : second->variable;
    if (variable && !is_reachable(variable))
        return false;
    return !first->type || !second->type || may_hold(first->type, second->type) ||
           may_hold(second->type, first->type);
}

static bool conflict(const List *first, const List *second)
{
    FOR_EACH (const Touch, one, *first)
        FOR_EACH (const Touch, other, *second)
            if (may_meet(one, other))
                return true;
    return false;
}

/* Rewriting. A slot is the address of an operand in its parent. */

/* Adds the slots of the values that an lvalue's address is computed from. */
static void add_address_slots(List *slots, Expr *lvalue);

/* Adds the slot, or for an address those of its parts, so that subscripts stay subscripts. */
static void add_value_slots(List *slots, Expr **slot)
{
    Expr *expr = *slot;
    if (expr->kind == EXPR_OFFSET) {
        add_value_slots(slots, &expr->operands[0]);
        list_append(slots, &expr->operands[1]);
    } else if ((expr->kind == EXPR_DECAY || expr->kind == EXPR_ADDRESS) && is_lvalue(expr->operands[0])) {
        add_address_slots(slots, expr->operands[0]);
    } else {
        list_append(slots, slot);
    }
}

static void add_address_slots(List *slots, Expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_PART)
        add_address_slots(slots, lvalue->operands[0]);
    else if (lvalue->kind == EXPR_DEREFERENCE)
        add_value_slots(slots, &lvalue->operands[0]);
}

static void add_argument_slots(List *slots, Expr *call)
{
    for (int i = call->operand_count - 1; i >= 0; i--) {
        /* The printers look for 'stdout' by its name. */
        if (stream_number(call->operands[i]))
            continue;
        /* A struct is copied when the call is made. */
        if (call->operands[i]->type->kind == TYPE_RECORD && is_lvalue(call->operands[i]))
            add_address_slots(slots, call->operands[i]);
        else
            add_value_slots(slots, &call->operands[i]);
    }
}

static bool is_negation(const Expr *expr)
{
    return expr->kind == EXPR_UNARY && expr->op == OP_NEGATE;
}

/* gcc turns '-a + b' into 'b - a', and puts a plain variable last where the operator allows it. */
static bool swaps_operands(const Expr *binary)
{
    const Expr *left = binary->operands[0], *right = binary->operands[1];
    const Operator op = binary->op;
    if (op == OP_ADD && is_negation(left) && !is_negation(right))
        return true;
    while (left->kind == EXPR_CONVERT && is_integer(left->type) && is_integer(left->operands[0]->type) &&
           left->type->size == left->operands[0]->type->size)
        left = left->operands[0];
    const bool commutes = op == OP_ADD || op == OP_MULTIPLY || op == OP_BIT_AND || op == OP_BIT_OR ||
                          op == OP_BIT_XOR || is_comparison(op);
    return commutes && left->kind == EXPR_VARIABLE && !(op == OP_ADD && is_negation(right));
}

/* One thing that an expression evaluates. */
typedef struct {
    Expr **slot; /* NULL for a last step that cannot move */
    List touches;
} Step;

static void add_steps(List *steps, const List *slots, Map *summaries)
{
    for (int i = 0; i < slots->count; i++) {
        Expr **slot = slots->items[i];
        const Step step = {slot, touches_of(*slot, summaries)};
        list_append(steps, arena_copy(&step, sizeof step));
    }
}

static void add_last_step(List *steps, List touches)
{
    const Step step = {NULL, touches};
    list_append(steps, arena_copy(&step, sizeof step));
}

/* gcc evaluates the right side first, all but its last step: a call or a load comes after the address. */
static List assignment_steps(Expr *assignment, Map *summaries)
{
    Expr *value = assignment->operands[1];
    List address = {0}, steps = {0}, slots = {0};
    add_address_slots(&address, assignment->operands[0]);
    add_steps(&steps, &address, summaries);
    const List value_touches = touches_of(value, summaries);
    bool meets_value = false;
    FOR_EACH (const Step, step, steps)
        meets_value |= conflict(&step->touches, &value_touches);
    if (!meets_value)
        return steps;

    if (value->kind == EXPR_CALL)
        add_argument_slots(&slots, value);
    else if (is_lvalue(value))
        add_address_slots(&slots, value);
    else
        list_append(&slots, &assignment->operands[1]);
    list_extend(&slots, &address);
    steps = (List){0};
    add_steps(&steps, &slots, summaries);
    if (value->kind == EXPR_CALL || is_lvalue(value))
        add_last_step(&steps, value_touches);
    return steps;
}

static bool writes(const List *touches)
{
    FOR_EACH (const Touch, touch, *touches)
        if (touch->writes)
            return true;
    return false;
}

/* A right side with effects comes before anything on the left. Any other comes after. */
static List update_steps(Expr *update, Map *summaries)
{
    const List value_touches = touches_of(update->operands[1], summaries);
    List slots = {0}, steps = {0};
    if (writes(&value_touches))
        list_append(&slots, &update->operands[1]);
    add_address_slots(&slots, update->operands[0]);
    add_steps(&steps, &slots, summaries);
    const Expr *target = update->operands[0];
    List last = {0};
    if (writes(&value_touches))
        add_touch(&last, (Touch){holder_of(target), target->type, false});
    add_last_step(&steps, writes(&value_touches) ? last : value_touches);
    return steps;
}

/* What C leaves unordered in this node, in gcc's order. */
static List steps_of(Expr *expr, Map *summaries)
{
    if (expr->kind == EXPR_ASSIGN)
        return assignment_steps(expr, summaries);
    if (expr->kind == EXPR_UPDATE)
        return update_steps(expr, summaries);
    List slots = {0}, steps = {0};
    if (expr->kind == EXPR_CALL) {
        add_argument_slots(&slots, expr);
    } else if (expr->kind == EXPR_OFFSET) {
        add_value_slots(&slots, &expr);
    } else if (expr->kind == EXPR_DIFFERENCE ||
               (expr->kind == EXPR_BINARY && expr->op != OP_AND && expr->op != OP_OR)) {
        const bool swaps = expr->kind == EXPR_BINARY && swaps_operands(expr);
        list_append(&slots, &expr->operands[swaps]);
        list_append(&slots, &expr->operands[!swaps]);
    }
    add_steps(&steps, &slots, summaries);
    return steps;
}

/* Moves each step that meets a later one into a temporary. What stays in place comes after all of them. */
static Stmt *hoist_steps(const List *steps)
{
    Stmt *block = new_block();
    for (int i = 0; i < steps->count; i++) {
        const Step *step = steps->items[i];
        bool meets_later = false;
        for (int later = i + 1; later < steps->count; later++)
            meets_later |= conflict(&step->touches, &((const Step *)steps->items[later])->touches);
        if (!meets_later || !step->slot)
            continue;
        Expr *value = *step->slot;
        Variable *temporary = new_variable("operand", value->type);
        temporary->location = value->location;
        append_stmt(block, new_declare(temporary, value));
        *step->slot = new_reference(temporary);
        (*step->slot)->location = value->location;
    }
    return block;
}

static void order_stmt(Stmt *statement, Map *summaries);

static void order_expr(Expr *expr, Map *summaries)
{
    /* Without effort left, the loop is about to be refused. */
    if (!expr || effort_left() == EFFORT_SPENT)
        return;
    const List touches = touches_of(expr, summaries);
    if (!writes(&touches))
        return;
    const List steps = steps_of(expr, summaries);
    Stmt *temporaries = hoist_steps(&steps);
    if (expr->kind == EXPR_BLOCK)
        order_stmt(expr->statements, summaries);
    for (int i = 0; i < expr->operand_count; i++)
        order_expr(expr->operands[i], summaries);
    if (temporaries->children.count == 0)
        return;

    order_stmt(temporaries, summaries);
    Expr *inner = arena_copy(expr, sizeof *expr);
    const bool has_value = expr->type->kind != TYPE_VOID;
    if (!has_value)
        append_stmt(temporaries, new_evaluate(inner));
    *expr = *new_expr(EXPR_BLOCK, inner->type, has_value, inner);
    expr->statements = temporaries;
    expr->location = inner->location;
    expr->span = inner->span;
}

static void order_stmt(Stmt *statement, Map *summaries)
{
    if (!statement)
        return;
    FOR_EACH (Stmt, child, statement->children)
        order_stmt(child, summaries);
    order_expr(statement->length, summaries);
    order_expr(statement->value, summaries);
    order_expr(statement->condition, summaries);
    order_expr(statement->step, summaries);
    order_stmt(statement->body, summaries);
    order_stmt(statement->otherwise, summaries);
}

void order_evaluation(Function *function)
{
    Map summaries = {0};
    order_stmt(function->body, &summaries);
}
