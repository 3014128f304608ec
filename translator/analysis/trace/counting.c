/* Works out how often a loop runs, from its condition.

   Each side of the comparison is split into a first value and a step for each iteration. If one side moves
   and the other does not, the count is the distance between them over the step, rounded up. What that
   takes for granted, such as a step towards the bound or a counter that does not wrap, becomes a guard.
   Tests that are joined by '&&' give the least of their counts. */
#include <limits.h>

#include "analysis/trace/tracer.h"
#include "ir/build.h"
#include "symbolic/host_value.h"
#include "symbolic/ranges.h"

/* The loop goes on while pace * counter < distance. */
typedef struct {
    Polynomial distance, pace;
} Limit;

/* One side of a comparison. 'narrow' is its value before C widened it. */
typedef struct {
    const Value *narrow, *value;
    Polynomial first, step;
} Side;

static void require(Tracer *tracer, const Condition *condition, const char *failure)
{
    const Condition *holds = one_holds(fails(may_hold(tracer->level->entry_domain)), condition);
    add_guard(&tracer->nest->guards, host_condition(holds), failure);
}

static Side trace_side(Tracer *tracer, Expr *operand)
{
    const Level *level = tracer->level;
    const Type *from = operand->kind == EXPR_CONVERT ? operand->operands[0]->type : NULL;
    const bool is_widened =
        from && is_integer(from) && is_integer(operand->type) && from->size < operand->type->size;
    Side side = {.narrow = trace_expr(tracer, is_widened ? operand->operands[0] : operand)};
    side.step = coefficient_of(side.narrow->number, level->counter);
    if (is_zero(side.step) || !is_widened) {
        side.value = convert_value(tracer, side.narrow, operand->type);
    } else {
        Value *wide = number_value(operand->type, side.narrow->number);
        wide->wraps = side.narrow->wraps || !operand->type->is_signed;
        side.value = wide;
    }
    side.first = substitute(side.value->number, level->counter, constant(0));
    return side;
}

static bool is_steady(const Side *side, const Level *level)
{
    return depth_of(side->first) < level->depth && is_invariant(side->step);
}

static bool may_wrap(const Value *value)
{
    return is_integer(value->type) && (value->wraps || !value->type->is_signed);
}

/* A bound or a first value as a plain number. */
static Polynomial plain_number(Tracer *tracer, const Value *value, Polynomial number)
{
    if (!may_wrap(value))
        return number;
    if (value->type->size < (long)sizeof(long)) {
        Value *part = number_value(value->type, number);
        part->wraps = value->wraps;
        const bool was_in_subscript = tracer->is_in_subscript;
        tracer->is_in_subscript = true;
        number = exact_number(tracer, part);
        tracer->is_in_subscript = was_in_subscript;
    } else if (!value->type->is_signed && is_invariant(number)) {
        require(tracer, not_negative(number), "an unsigned bound is above 2^63");
    }
    return number;
}

static bool limit_by_inequality(Tracer *tracer, const Side *moving, const Side *bound, Limit *limit)
{
    const Polynomial gap = subtract(bound->first, moving->first);
    const long step = constant_term(moving->step);
    if (!is_constant(moving->step) || tracer->level->leaves_early)
        return false;
    *limit = (Limit){step > 0 ? gap : scale(gap, -1), constant(step > 0 ? step : -step)};
    const Type *type = moving->narrow->type;
    if (may_wrap(moving->narrow) && type->size < (long)sizeof(long)) {
        if (!is_invariant(gap) || type != bound->value->type)
            return false;
        limit->distance =
            as_polynomial(tracer->symbols, host_value(limit->distance, integer_type(type->size, false)));
    }
    if (is_invariant(limit->distance))
        require(tracer,
                both(not_negative(limit->distance), equals_zero(remainder_of(limit->distance, limit->pace))),
                "the loop's variable does not meet its bound");
    return true;
}

static Operator mirrored(Operator op)
{
    static const Operator mirrors[] = {
        [OP_LESS] = OP_GREATER, [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
        [OP_GREATER] = OP_LESS, [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
        [OP_EQUAL] = OP_EQUAL,  [OP_NOT_EQUAL] = OP_NOT_EQUAL,
    };
    return mirrors[op];
}

static const Condition *within(const Level *level, Limit limit)
{
    const Polynomial counter = of_symbol(level->counter);
    if (is_constant(limit.pace) || !is_invariant(limit.distance))
        return not_negative(add_constant(subtract(limit.distance, multiply(limit.pace, counter)), -1));
    const Polynomial count = quotient_of(add_constant(add(limit.distance, limit.pace), -1), limit.pace);
    return not_negative(add_constant(subtract(count, counter), -1));
}

/* The moving side must not wrap before the test that ends the loop. */
static bool stays_in_range(Tracer *tracer, const Side *moving, Polynomial first, Limit limit)
{
    const Level *level = tracer->level;
    const Type *type = may_wrap(moving->narrow) ? moving->narrow->type : moving->value->type;
    const bool is_rising = is_constant(moving->step) && constant_term(moving->step) > 0;
    const bool is_safe = is_rising && (type->size >= (long)sizeof(long));
    if (!may_wrap(moving->value) || is_safe)
        return true;
    const Polynomial next = add(first, multiply(moving->step, add_constant(of_symbol(level->counter), 1)));
    if (require_fit(tracer, next, type, both(level->entry_domain, within(level, limit))))
        return true;
    /* With an unknown bound: a step of one stops at the bound, which fits the type. */
    const Polynomial reach = subtract(add(first, multiply(moving->step, limit.distance)), first);
    return are_equal(limit.pace, constant(1)) && type == moving->value->type && !is_zero(reach) &&
           depth_of(limit.distance) > 0;
}

static bool limit_by_order(Tracer *tracer, Operator op, const Side *moving, const Side *bound, Limit *limit)
{
    const Polynomial first =
        plain_number(tracer, may_wrap(moving->narrow) ? moving->narrow : moving->value, moving->first);
    const Polynomial end = plain_number(tracer, bound->value, bound->first);
    const bool is_upward = op == OP_LESS || op == OP_LESS_EQUAL;
    const long inclusive = op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
    limit->distance = add_constant(is_upward ? subtract(end, first) : subtract(first, end), inclusive);
    limit->pace = is_upward ? moving->step : scale(moving->step, -1);
    if (is_constant(limit->pace) && constant_term(limit->pace) < 0) {
        /* 'for (u = n - 1; u < n; u--)' ends by wrapping below zero. */
        const bool counts_down = op == OP_LESS && constant_term(limit->pace) == -1 &&
                                 !moving->value->type->is_signed && moving->narrow == moving->value;
        if (!counts_down)
            return false;
        const Condition *starts = not_negative(add_constant(limit->distance, -1));
        *limit = (Limit){choice_of(starts, add_constant(first, 1), constant(0)), constant(1)};
        return true;
    }
    if (!is_constant(limit->pace)) {
        const Condition *is_empty =
            is_invariant(limit->distance) ? not_negative(scale(limit->distance, -1)) : never();
        require(tracer, either(is_empty, not_negative(add_constant(limit->pace, -1))),
                "a loop steps away from its bound");
    }
    if (!stays_in_range(tracer, moving, first, *limit))
        return false;
    if (are_equal(first, moving->first)) {
        remember_exact(tracer, moving->narrow);
        remember_exact(tracer, moving->value);
    }
    return true;
}

/* 'i < sqrt(n)' is 'i < ceil(sqrt(n))'. Returns NULL, with nothing traced, for any other test of reals. */
static const Condition *trace_real_bound(Tracer *tracer, Expr *test, bool *is_counted, Limit *limit)
{
    const Expr *index = test->operands[0];
    if (index->kind != EXPR_CONVERT || index->operands[0]->type->kind != TYPE_INTEGER ||
        (test->op != OP_LESS && test->op != OP_LESS_EQUAL))
        return NULL;
    const Side moving = trace_side(tracer, index->operands[0]);
    const Value *real = trace_expr(tracer, test->operands[1]);
    if (!is_invariant(real->number) || is_zero(moving.step) || !is_steady(&moving, tracer->level) ||
        may_wrap(moving.value))
        return compare_values(tracer, test->op, convert_value(tracer, moving.value, index->type), real);

    const Type *type = real->type;
    const double exact = type->size == (long)sizeof(float) ? 0x1p23 : 0x1p52;
    Expr *is_small = new_binary(OP_LESS, host_value(real->number, type), new_real(type, exact));
    Expr *is_large = new_binary(OP_GREATER, host_value(real->number, type), new_real(type, -exact));
    require(tracer,
            negation(equals_zero(as_polynomial(tracer->symbols, new_binary(OP_AND, is_small, is_large)))),
            "a real bound is too large to count up to");
    const Polynomial cut = of_symbol(
        computed_parameter(tracer->symbols, new_convert(host_value(real->number, type), long_type())));
    const Polynomial passes = as_polynomial(
        tracer->symbols, new_binary(test->op, host_value(cut, type), host_value(real->number, type)));
    const Value *end = number_value(long_type(), add(cut, passes));
    *is_counted =
        limit_by_order(tracer, OP_LESS, &moving, &(Side){end, end, end->number, constant(0)}, limit);
    return *is_counted ? within(tracer->level, *limit)
                       : unknown_condition(tracer->symbols, tracer->level->depth);
}

/* 'i < j', where both move, is 'i - j < 0'. */
static void gather_motion(Side *left, Side *right)
{
    if (is_zero(left->step) || is_zero(right->step) || may_wrap(left->value) || may_wrap(right->value))
        return;
    left->step = subtract(left->step, right->step);
    right->step = constant(0);
}

/* Traces one comparison. Returns the condition under which it lets the loop go on. */
static const Condition *trace_test(Tracer *tracer, Expr *test, bool *is_counted, Limit *limit)
{
    const Level *level = tracer->level;
    const bool is_comparing = test->kind == EXPR_BINARY && is_comparison(test->op);
    const Type *type = is_comparing ? test->operands[0]->type : test->type;
    const bool is_countable =
        (type->kind == TYPE_INTEGER && type->size <= (long)sizeof(long)) || type->kind == TYPE_POINTER;
    const bool is_logical =
        (test->kind == EXPR_BINARY && test->op == OP_OR) || (test->kind == EXPR_UNARY && test->op == OP_NOT);
    *is_counted = false;
    const Condition *below_real =
        is_comparing && type->kind == TYPE_REAL ? trace_real_bound(tracer, test, is_counted, limit) : NULL;
    if (below_real)
        return below_real;
    if (!is_countable || is_logical)
        return trace_condition(tracer, test);

    Side left = trace_side(tracer, is_comparing ? test->operands[0] : test);
    const Value *zero = number_value(type, constant(0));
    Side right = is_comparing ? trace_side(tracer, test->operands[1]) : (Side){.narrow = zero, .value = zero};
    gather_motion(&left, &right);
    const Operator op = is_comparing ? test->op : OP_NOT_EQUAL;
    if (is_steady(&left, level) && is_steady(&right, level) && is_zero(left.step) != is_zero(right.step) &&
        op != OP_EQUAL) {
        const Side *moving = is_zero(left.step) ? &right : &left;
        const Side *bound = is_zero(left.step) ? &left : &right;
        if (op == OP_NOT_EQUAL)
            *is_counted = limit_by_inequality(tracer, moving, bound, limit);
        else
            *is_counted = limit_by_order(tracer, moving == &left ? op : mirrored(op), moving, bound, limit);
    }
    if (!*is_counted)
        return compare_values(tracer, op, convert_value(tracer, left.narrow, type),
                              convert_value(tracer, right.narrow, type));
    /* A kernel makes every test but the marked loop's own. */
    if (type->kind == TYPE_POINTER && level->loop != tracer->nest->code.root)
        (void)compare_values(tracer, op, left.value, right.value);
    return within(level, *limit);
}

static const Condition *trace_tests(Tracer *tracer, Expr *test, bool *is_counted, Limit *limit)
{
    if (test->kind != EXPR_BINARY || test->op != OP_AND)
        return trace_test(tracer, test, is_counted, limit);
    const Condition *left = trace_tests(tracer, test->operands[0], is_counted, limit);
    const Condition *domain = tracer->state.domain;
    State skipped = copy_state(&tracer->state);
    skipped.domain = both(domain, negation(left));
    tracer->state.domain = both(domain, left);
    bool is_also_counted;
    Limit other = {0};
    const Condition *right = trace_tests(tracer, test->operands[1], &is_also_counted, &other);
    merge_state(tracer, &skipped);
    tracer->state.domain = domain;
    *is_counted = *is_counted && is_also_counted && are_equal(limit->pace, other.pace);
    if (*is_counted)
        limit->distance = minimum_of(limit->distance, other.distance);
    return both(left, right);
}

const Condition *trace_loop_condition(Tracer *tracer, Expr *condition)
{
    Level *level = tracer->level;
    const int first_access = tracer->nest->accesses.count;
    Limit limit = {0};
    const Condition *goes_on = trace_tests(tracer, condition, &level->is_counted, &limit);
    /* The test is not made for every value of the counter. */
    const Condition *is_made = unknown_condition(tracer->symbols, level->depth);
    for (int i = first_access; i < tracer->nest->accesses.count; i++) {
        Access *access = tracer->nest->accesses.items[i];
        if (depth_of(access->offset) >= level->depth || access->is_write || !level->is_counted)
            access->domain = both(access->domain, is_made);
        else if (access->level == level && access->domain->depth < level->depth)
            access->level = level->parent;
    }
    if (level->is_counted) {
        level->distance = limit.distance;
        level->pace = limit.pace;
        level->count = quotient_of(add_constant(add(limit.distance, limit.pace), -1), limit.pace);
        level->has_fixed_count = is_invariant(level->count);
    }
    return goes_on;
}
