/* The trace's polynomials and conditions as isl objects, and as IR, over the coordinates of loops. */
#include <stdlib.h>

#include <isl/local_space.h>
#include <isl/val.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "schedule/model.h"
#include "support/arena.h"
#include "symbolic/host_value.h"

enum {
    HIGHEST_DEGREE = 5,
    MOST_TERMS = 32
};

/* With a larger one, a number may be right only because it wraps. */
static const long LARGEST_COEFFICIENT = 1L << 40;

/* The read of the index in the loop's step, if the index moves by one. */
static const Access *find_index(const Level *level)
{
    FOR_EACH (const Induction, induction, level->inductions) {
        const Object *object = induction->slot->object;
        if (!is_integer(object->variable->type) || !is_constant(induction->step) ||
            labs(constant_term(induction->step)) != 1)
            continue;
        FOR_EACH (const Access, read, object->accesses)
            if (!read->is_write && read->time >= level->body.end && read->time < level->whole.end &&
                are_equal(coefficient_of(read->value->number, level->counter), induction->step))
                return read;
    }
    return NULL;
}

const Loop *loop_of(Model *model, Level *level)
{
    if (!level || map_get(&model->loop_of, level))
        return level ? map_get(&model->loop_of, level) : NULL;
    Loop *loop = NEW(Loop);
    *loop = (Loop){.level = level, .parent = loop_of(model, level->parent)};
    loop->coordinate = new_counter(level->counter->table, level->depth);
    loop->counter = of_symbol(loop->coordinate);
    const Access *index = find_index(level);
    loop->variable = new_variable(index ? index->object->name : "iteration", long_type());
    map_put(&model->loop_of, level, loop);
    if (!index)
        return loop;
    const Polynomial start = substitute(index->value->number, level->counter, constant(0));
    if (is_determined(loop->parent, start) && is_affine(start)) {
        loop->is_falling = constant_term(coefficient_of(index->value->number, level->counter)) < 0;
        loop->counter =
            scale(subtract(loop->counter, in_coordinates(loop->parent, start)), loop->is_falling ? -1 : 1);
    }
    return loop;
}

Polynomial in_coordinates(const Loop *loop, Polynomial number)
{
    for (; loop; loop = loop->parent)
        number = substitute(number, loop->level->counter, loop->counter);
    return number;
}

static const Loop *loop_with(const Loop *loop, const Symbol *symbol)
{
    while (loop && loop->coordinate != symbol && loop->level->counter != symbol)
        loop = loop->parent;
    return loop;
}

static bool is_condition_determined(const Loop *loop, const Condition *condition)
{
    if (condition->left)
        return is_condition_determined(loop, condition->left) &&
               is_condition_determined(loop, condition->right);
    return is_determined(loop, condition->polynomial);
}

static bool is_symbol_determined(const Loop *loop, const Symbol *symbol)
{
    if (symbol->variable)
        return is_integer(symbol->variable->type) ? symbol->variable->type->size <= (long)sizeof(long)
                                                  : symbol->variable->type->kind == TYPE_POINTER;
    switch (symbol->kind) {
    case SYMBOL_COUNTER:
        return loop_with(loop, symbol) != NULL;
    case SYMBOL_QUOTIENT:
    case SYMBOL_REMAINDER:
        return is_constant(symbol->right) && constant_term(symbol->right) > 0 &&
               is_determined(loop, symbol->left);
    case SYMBOL_CHOICE:
        return is_condition_determined(loop, symbol->condition) && is_determined(loop, symbol->left) &&
               is_determined(loop, symbol->right);
    default:
        return false;
    }
}

bool is_determined(const Loop *loop, Polynomial number)
{
    for (int i = 0; i < number.count; i++) {
        const Term *term = &number.terms[i];
        if (term->coefficient > LARGEST_COEFFICIENT || term->coefficient < -LARGEST_COEFFICIENT ||
            term->degree > HIGHEST_DEGREE || i == MOST_TERMS)
            return false;
        for (int factor = 0; factor < term->degree; factor++)
            if (!is_symbol_determined(loop, term->factors[factor]))
                return false;
    }
    return true;
}

Input *new_input(Model *model, const char *name, const Type *type)
{
    Input *input = NEW(Input);
    input->variable = new_variable(name, type);
    list_append(&model->inputs, input);
    map_put(&model->input_of, input->variable, input);
    return input;
}

Variable *input_for(Model *model, const void *key, const char *name, Expr *value)
{
    Input *input = key ? map_get(&model->input_of, key) : NULL;
    if (!input) {
        input = new_input(model, name, value->type);
        input->value = value;
    }
    if (key)
        map_put(&model->input_of, key, input);
    return input->variable;
}

Expr *over_parameters(const Model *model, Expr *expr)
{
    const Nodes nodes = nodes_of_expr(expr);
    FOR_EACH (Expr, node, nodes.expressions) {
        const Input *input = node->kind == EXPR_VARIABLE ? map_get(&model->input_of, node->variable) : NULL;
        if (input)
            *node = *copy_expr(input->value, NULL);
    }
    return expr;
}

static Variable *input_of_parameter(Model *model, const Symbol *symbol)
{
    return input_for(model, symbol, symbol->variable->name, host_long(of_symbol(symbol)));
}

static __isl_give isl_space *space_of(const Model *model, const Loop *loop)
{
    return isl_space_set_alloc(model->ctx, 0, loop ? (unsigned)loop->level->depth : 0);
}

static __isl_give isl_set *exact_points(Model *model, const Loop *loop, const Condition *condition)
{
    if (condition == always() || condition == never())
        return (condition == always() ? isl_set_universe : isl_set_empty)(space_of(model, loop));
    if (condition->left)
        return (condition->kind == CONDITION_BOTH ? isl_set_intersect : isl_set_union)(
            exact_points(model, loop, condition->left), exact_points(model, loop, condition->right));
    isl_pw_aff *value = function_of(model, loop, condition->polynomial);
    if (!value)
        return NULL;
    if (condition->kind == CONDITION_NOT_NEGATIVE)
        return isl_pw_aff_nonneg_set(value);
    return condition->kind == CONDITION_ZERO ? isl_pw_aff_zero_set(value) : isl_pw_aff_non_zero_set(value);
}

static __isl_give isl_pw_aff *function_of_symbol(Model *model, const Loop *loop, const Symbol *symbol)
{
    if (symbol->variable) {
        Variable *input = input_of_parameter(model, symbol);
        return isl_pw_aff_param_on_domain_id(isl_set_universe(space_of(model, loop)),
                                             isl_id_alloc(model->ctx, input->name, input));
    }
    if (symbol->kind == SYMBOL_COUNTER)
        return isl_pw_aff_var_on_domain(isl_local_space_from_space(space_of(model, loop)), isl_dim_set,
                                        (unsigned)symbol->depth - 1);
    isl_pw_aff *left = function_of(model, loop, symbol->left);
    isl_pw_aff *right = function_of(model, loop, symbol->right);
    isl_set *where = symbol->condition ? exact_points(model, loop, symbol->condition) : NULL;
    if (!left || !right || (symbol->condition && !where))
        return NULL;
    if (symbol->kind == SYMBOL_CHOICE)
        return isl_pw_aff_cond(isl_set_indicator_function(where), left, right);
    return symbol->kind == SYMBOL_QUOTIENT ? isl_pw_aff_tdiv_q(left, right) : isl_pw_aff_tdiv_r(left, right);
}

isl_pw_aff *function_of(Model *model, const Loop *loop, Polynomial number)
{
    if (!is_determined(loop, number))
        return NULL;
    number = in_coordinates(loop, number);
    if (!is_affine(number))
        return NULL;
    number = linearize(number);
    isl_pw_aff *sum = isl_pw_aff_val_on_domain(isl_set_universe(space_of(model, loop)),
                                               isl_val_int_from_si(model->ctx, constant_term(number)));
    for (int i = 0; i < number.count && number.terms[i].degree > 0; i++) {
        isl_pw_aff *factor = function_of_symbol(model, loop, number.terms[i].factors[0]);
        if (!factor)
            return isl_pw_aff_free(sum);
        sum = isl_pw_aff_add(
            sum, isl_pw_aff_scale_val(factor, isl_val_int_from_si(model->ctx, number.terms[i].coefficient)));
    }
    return sum;
}

isl_set *points_where(Model *model, const Loop *loop, const Condition *condition, bool *is_exact)
{
    isl_set *points = isl_set_universe(space_of(model, loop));
    for (const Loop *around = loop; around; around = around->parent) {
        isl_pw_aff *counter = function_of(model, loop, around->counter);
        *is_exact &= counter != NULL;
        if (counter)
            points = isl_set_intersect(points, isl_pw_aff_nonneg_set(counter));
    }
    const List parts = conjuncts(condition);
    FOR_EACH (const Condition, part, parts) {
        isl_set *own = exact_points(model, loop, part);
        *is_exact &= own != NULL;
        if (own)
            points = isl_set_intersect(points, own);
    }
    return isl_set_coalesce(points);
}

static Expr *test_of(Model *model, const Loop *loop, const Condition *condition)
{
    static const Operator operators[] = {
        [CONDITION_NOT_NEGATIVE] = OP_GREATER_EQUAL,
        [CONDITION_ZERO] = OP_EQUAL,
        [CONDITION_NOT_ZERO] = OP_NOT_EQUAL,
        [CONDITION_BOTH] = OP_AND,
        [CONDITION_EITHER] = OP_OR,
    };
    if (condition == always() || condition == never())
        return new_integer(int_type(), condition == always());
    const Operator op = operators[condition->kind];
    if (condition->left)
        return new_binary(op, test_of(model, loop, condition->left), test_of(model, loop, condition->right));
    return new_binary(op, expression_of(model, loop, condition->polynomial), new_long(0));
}

static Expr *expression_of_symbol(Model *model, const Loop *loop, const Symbol *symbol)
{
    if (symbol->variable)
        return new_reference(input_of_parameter(model, symbol));
    const Loop *own = loop_with(loop, symbol);
    if (own)
        return symbol == own->coordinate ? new_reference(own->variable)
                                         : expression_of(model, loop, own->counter);
    Expr *left = expression_of(model, loop, symbol->left);
    Expr *right = expression_of(model, loop, symbol->right);
    if (symbol->kind == SYMBOL_CHOICE)
        return new_conditional(test_of(model, loop, symbol->condition), left, right);
    return new_binary(symbol->kind == SYMBOL_QUOTIENT ? OP_DIVIDE : OP_REMAINDER, left, right);
}

Expr *expression_of(Model *model, const Loop *loop, Polynomial number)
{
    number = in_coordinates(loop, number);
    Expr *sum = NULL;
    for (int i = 0; i < number.count; i++) {
        const Term *term = &number.terms[i];
        const bool subtracts = sum && term->coefficient < 0;
        const long coefficient = subtracts ? -term->coefficient : term->coefficient;
        Expr *product = coefficient == 1 && term->degree > 0 ? NULL : new_long(coefficient);
        for (int factor = 0; factor < term->degree; factor++) {
            Expr *value = expression_of_symbol(model, loop, term->factors[factor]);
            product = product ? new_binary(OP_MULTIPLY, product, value) : value;
        }
        sum = sum ? new_binary(subtracts ? OP_SUBTRACT : OP_ADD, sum, product) : product;
    }
    return sum ? sum : new_long(0);
}
