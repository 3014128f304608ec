#include "analysis/dependence/digits.h"

#include "support/arena.h"
#include "symbolic/ranges.h"

typedef struct {
    Digits found;
    List direct, deep; /* of Symbol: those of the offsets, and with them those that define them */
} Search;

static bool divides_by_parameter(const Symbol *symbol)
{
    return (symbol->kind == SYMBOL_QUOTIENT || symbol->kind == SYMBOL_REMAINDER) &&
           is_invariant(symbol->right) && !is_constant(symbol->right);
}

/* Whether the digits determine the number, which lies between 0 and 'high'. */
static bool take_apart(Search *search, Polynomial number, Polynomial high)
{
    const Symbol *whole = as_symbol(number);
    if (whole && divides_by_parameter(whole) && list_contains(&search->direct, whole)) {
        Symbol *digit = unknown_function(whole->table, "digit", number, high);
        digit->kind = SYMBOL_COUNTER;
        digit->has_low = digit->has_high = true;
        digit->high = high;
        list_append(&search->found.originals, whole);
        list_append(&search->found.digits, digit);
        return true;
    }
    FOR_EACH (const Symbol, part, search->deep) {
        if (!divides_by_parameter(part) || !are_equal(part->left, number))
            continue;
        const Polynomial base = part->right;
        search->found.when = all_of(search->found.when, not_negative(add_constant(base, -1)));
        return take_apart(search, quotient_of(number, base), quotient_of(high, base)) &&
               take_apart(search, remainder_of(number, base), add_constant(base, -1));
    }
    return false;
}

Digits find_digits(const Access *first, const Access *second, const Level *level)
{
    Search search = {.direct = varying_symbols(first->offset)};
    const List more = varying_symbols(second->offset);
    list_extend(&search.direct, &more);
    collect_deep_symbols(first->offset, &search.deep);
    collect_deep_symbols(second->offset, &search.deep);
    FOR_EACH (const Symbol, part, search.deep) {
        const Polynomial start = subtract(part->left, of_symbol(level->counter));
        if (!divides_by_parameter(part) || !level->has_fixed_count || !is_invariant(start))
            continue;
        search.found = (Digits){.when = not_negative(start)};
        if (take_apart(&search, part->left, add(start, add_constant(level->count, -1))))
            return search.found;
    }
    return (Digits){0};
}

const Access *access_in_digits(const Access *access, const Digits *digits)
{
    Access *copy = arena_copy(access, sizeof *access);
    copy->dimensions = NULL;
    FOR_EACH (const Symbol, original, digits->originals)
        copy->offset = substitute(copy->offset, original, of_symbol(digits->digits.items[original_index]));
    return copy;
}
