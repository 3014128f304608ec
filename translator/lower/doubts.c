/* The tests that tell whether regrouping may have done more than round. */
#include <float.h>
#include <string.h>

#include "analysis/plan/planner.h"
#include "ir/build.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "lower/lowering.h"

typedef struct {
    const Plan *plan;
    const Group *sum;
    Syntax syntax;
} Terms;

static bool gives_magnitude(const Expr *call)
{
    static const char *const names[] = {"fabs", "fabsf", "sqrt",  "sqrtf", "exp",
                                        "expf", "cabs",  "cabsf", "hypot", "hypotf"};
    const LibraryFunction *library = find_library_function(call->function);
    for (size_t i = 0; library && i < sizeof names / sizeof *names; i++)
        if (strcmp(library->name, names[i]) == 0)
            return true;
    return false;
}

/* The sum itself passes, so that 's = s + x * x' does. */
static bool is_never_below_zero(const Terms *terms, const Expr *expr)
{
    const List *accesses = map_get(&terms->syntax.accesses_at, expr);
    if (accesses) {
        const Access *read = accesses->items[0];
        const Symbol *value = as_symbol(read->value->number);
        return map_get(&terms->plan->group_of, read) == terms->sum || (value && value->is_magnitude);
    }
    switch (expr->kind) {
    case EXPR_REAL:
        return expr->real >= 0;
    case EXPR_INTEGER:
        return expr->integer >= 0;
    case EXPR_CONVERT:
        return expr->type->kind == TYPE_REAL && is_never_below_zero(terms, expr->operands[0]);
    case EXPR_CALL:
        return gives_magnitude(expr);
    case EXPR_BINARY:
        if (expr->type->kind != TYPE_REAL || expr->op == OP_SUBTRACT)
            return false;
        return (expr->op == OP_MULTIPLY && same_expr(expr->operands[0], expr->operands[1]) &&
                !has_side_effects(expr)) ||
               (is_never_below_zero(terms, expr->operands[0]) &&
                is_never_below_zero(terms, expr->operands[1]));
    default:
        return false;
    }
}

/* Such a sum overflows in any order or in none. */
static bool only_grows(const Plan *plan, const Group *sum)
{
    const Terms terms = {plan, sum, read_syntax(plan->nest)};
    FOR_EACH (const Access, write, sum->writes)
        if (!write->cause || write->cause->kind == EXPR_CALL || write->cause->op == OP_SUBTRACT ||
            !is_never_below_zero(&terms, write->cause->operands[1]))
            return false;
    return true;
}

static Expr *either_of(Expr *left, Expr *right)
{
    return left ? new_binary(OP_OR, left, right) : right;
}

static Expr *member_of(Variable *record, const Field *field)
{
    return new_member(new_dereference(new_reference(record)), field);
}

/* A partial product may also have underflowed. */
static Expr *is_out_of_range(const Expr *value, bool is_product)
{
    const Type *type = value->type;
    Expr *test =
        new_binary(OP_NOT_EQUAL, new_binary(OP_SUBTRACT, copy_expr(value, NULL), copy_expr(value, NULL)),
                   new_convert(new_int(0), type));
    if (!is_product)
        return test;
    if (type->kind == TYPE_COMPLEX)
        return either_of(test, new_unary(OP_NOT, copy_expr(value, NULL)));
    const double least = type->size == sizeof(float) ? FLT_MIN : DBL_MIN;
    return either_of(test,
                     new_binary(OP_AND, new_binary(OP_LESS, copy_expr(value, NULL), new_real(type, least)),
                                new_binary(OP_GREATER, copy_expr(value, NULL), new_real(type, -least))));
}

bool may_overflow(const Plan *plan, const Group *group)
{
    return !is_integer(((const Access *)group->writes.items[0])->type) &&
           !plan->nest->code.function->unit->may_reassociate &&
           (group->op == OP_MULTIPLY || (group->op == OP_ADD && !only_grows(plan, group)));
}

void append_range_test(Lowering *lowering, Stmt *block, const Group *group, const Expr *element)
{
    append_fault_if(lowering, block, is_out_of_range(element, group->op == OP_MULTIPLY), GPCC_FAULT_ORDER);
    lowering->flags |= GPCC_REGROUPS;
}

void define_doubts(Offload *offload)
{
    const Plan *plan = offload->plan;
    Variable *record = new_variable("result", pointer_type(offload->result->type));
    Expr *test = offload->doubt ? member_of(record, offload->doubt) : NULL;
    FOR_EACH (const Group, group, plan->groups) {
        const Fields *fields = map_get(&offload->fields, group);
        if (group->use == USE_REDUCTION && may_overflow(plan, group))
            test =
                either_of(test, is_out_of_range(member_of(record, fields->value), group->op == OP_MULTIPLY));
    }
    if (!test)
        return;
    Function *function = offload->is_doubtful =
        new_function(format("%s_is_doubtful", offload->name), int_type());
    list_append(&function->parameters, record);
    function->body = new_block();
    Stmt *answer = new_stmt(STMT_RETURN, (Location){0});
    answer->value = test;
    append_stmt(function->body, answer);
}
