#include "analysis/dependence/steps.h"

#include "support/arena.h"
#include "symbolic/ranges.h"

/* What a bound or a test multiplies the counter by, or 0. */
static Polynomial size_in_domain(const Condition *domain, const Level *level)
{
    List symbols = {0};
    collect_deep_condition_symbols(domain, &symbols);
    FOR_EACH (const Symbol, symbol, symbols) {
        const Polynomial factor = coefficient_of(symbol->stands_for, level->counter);
        if (!is_constant(factor) && is_invariant(factor))
            return scale(factor, leading_term(factor).coefficient < 0 ? -1 : 1);
    }
    return constant(0);
}

static const Step *step_of(const List *steps, const Level *level)
{
    FOR_EACH (const Step, step, *steps)
        if (step->level == level)
            return step;
    return NULL;
}

static bool has_variable_pace(const Level *level)
{
    return level->is_counted && !is_constant(level->pace);
}

static void add_steps(List *steps, const Access *access)
{
    for (const Level *level = access->level; level; level = level->parent) {
        const Polynomial size =
            has_variable_pace(level) ? level->pace : size_in_domain(access->domain, level);
        if (is_zero(size) || step_of(steps, level))
            continue;
        Symbol *position =
            unknown_function(level->counter->table, "position", of_symbol(level->counter), size);
        position->kind = SYMBOL_COUNTER;
        position->has_low = true;
        const Step step = {level, size, position};
        list_append(steps, arena_copy(&step, sizeof step));
    }
}

List find_steps_around(const Access *first, const Access *second)
{
    List steps = {0};
    add_steps(&steps, first);
    add_steps(&steps, second);
    return steps;
}

const Condition *when_steps_go_forward(const List *steps)
{
    const Condition *when = always();
    /* The trace has already required this of a loop's own pace. */
    FOR_EACH (const Step, step, *steps)
        if (!has_variable_pace(step->level))
            when = both(when, not_negative(add_constant(step->size, -1)));
    return when;
}

static const Condition *condition_in_steps(const Condition *condition, const List *steps)
{
    if (condition->is_invariant)
        return condition;
    if (condition->left) {
        const Condition *left = condition_in_steps(condition->left, steps);
        const Condition *right = condition_in_steps(condition->right, steps);
        return condition->kind == CONDITION_BOTH ? both(left, right) : either(left, right);
    }
    const Polynomial polynomial = polynomial_in_steps(condition->polynomial, steps);
    if (condition->kind == CONDITION_NOT_NEGATIVE)
        return not_negative(polynomial);
    return condition->kind == CONDITION_ZERO ? equals_zero(polynomial) : negation(equals_zero(polynomial));
}

static Polynomial symbol_in_steps(const Symbol *symbol, const List *steps)
{
    if (!is_zero(symbol->stands_for))
        return polynomial_in_steps(symbol->stands_for, steps);
    if (symbol->kind != SYMBOL_CHOICE)
        return of_symbol(symbol);
    const Polynomial left = polynomial_in_steps(symbol->left, steps);
    const Polynomial right = polynomial_in_steps(symbol->right, steps);
    return choice_of(condition_in_steps(symbol->condition, steps), left, right);
}

Polynomial polynomial_in_steps(Polynomial polynomial, const List *steps)
{
    const List symbols = varying_symbols(polynomial);
    FOR_EACH (const Symbol, symbol, symbols) {
        const Polynomial factor = coefficient_of(polynomial, symbol);
        const Polynomial value = symbol_in_steps(symbol, steps);
        if (is_invariant(factor) && can_multiply(factor, value))
            polynomial = substitute(polynomial, symbol, value);
    }
    FOR_EACH (const Step, step, *steps) {
        const Polynomial counter = of_symbol(step->level->counter);
        const Polynomial factor = coefficient_of(polynomial, step->level->counter);
        Polynomial remainder;
        const Polynomial multiple = divide(factor, step->size, &remainder);
        if (is_invariant(factor) && is_zero(remainder))
            polynomial = add(subtract(polynomial, multiply(factor, counter)),
                             multiply(multiple, of_symbol(step->position)));
    }
    return polynomial;
}

const Access *access_in_steps(const Access *access, const List *steps)
{
    Access *copy = arena_copy(access, sizeof *access);
    copy->offset = polynomial_in_steps(access->offset, steps);
    copy->domain = condition_in_steps(access->domain, steps);
    copy->via = access->via ? access_in_steps(access->via, steps) : NULL;
    FOR_EACH (const Step, step, *steps) {
        if (!has_variable_pace(step->level) || !is_within(access->time, step->level->body))
            continue;
        const Polynomial distance = polynomial_in_steps(step->level->distance, steps);
        const Polynomial room = add_constant(subtract(distance, of_symbol(step->position)), -1);
        copy->domain = both(copy->domain, not_negative(room));
    }
    return copy;
}

const char *claim_steps(View views[2], const List *steps)
{
    const char *claim = "0 = 0";
    FOR_EACH (const Step, step, *steps) {
        const char *counters[2], *positions[2];
        for (int side = 0; side < 2; side++) {
            counters[side] = term_text(&views[side], of_symbol(step->level->counter));
            positions[side] = term_text(&views[side], of_symbol(step->position));
        }
        const char *size = term_text(&views[0], step->size);
        const char *ahead = format("(%s) - (%s)", counters[0], counters[1]);
        const char *gap = format("(%s) - (%s)", positions[0], positions[1]);
        claim = format(
            "%s and %s >= 1 and ((%s = 0 and %s = 0) or (%s > 0 and %s >= %s) or (%s < 0 and %s <= -(%s)))",
            claim, size, ahead, gap, ahead, gap, size, ahead, gap, size);
    }
    return claim;
}
