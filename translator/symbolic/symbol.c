#include "symbolic/symbol.h"

#include <limits.h>

#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/intern.h"
#include "support/map.h"
#include "symbolic/host_value.h"

SymbolTable *table_of(Polynomial polynomial)
{
    return is_constant(polynomial) ? NULL : polynomial.terms[0].factors[0]->table;
}

/* One of them is no constant. */
static SymbolTable *table_of_either(Polynomial left, Polynomial right)
{
    return table_of(is_constant(left) ? right : left);
}

Symbol *keyed_symbol(SymbolTable *table, const char *key, bool *is_new)
{
    static int count;
    key = key ? intern(key) : NULL;
    Symbol *symbol = key ? map_get(&table->symbols, key) : NULL;
    *is_new = !symbol;
    if (symbol)
        return symbol;
    symbol = NEW(Symbol);
    symbol->table = table;
    symbol->number = ++count;
    if (key)
        map_put(&table->symbols, key, symbol);
    return symbol;
}

Symbol *new_unknown(SymbolTable *table, int depth, Sources sources)
{
    bool is_new;
    Symbol *symbol = keyed_symbol(table, NULL, &is_new);
    symbol->depth = depth;
    symbol->sources = sources;
    return symbol;
}

Symbol *new_counter(SymbolTable *table, int depth)
{
    Symbol *symbol = new_unknown(table, depth, (Sources)1 << (depth % (int)(sizeof(Sources) * CHAR_BIT)));
    symbol->kind = SYMBOL_COUNTER;
    symbol->start = depth > 1 ? START_ZERO : START_UNKNOWN;
    symbol->has_low = true;
    return symbol;
}

Symbol *unknown_function(SymbolTable *table, const char *name, Polynomial left, Polynomial right)
{
    bool is_new;
    Symbol *symbol =
        keyed_symbol(table, format("%s %s %s", name, polynomial_key(left), polynomial_key(right)), &is_new);
    if (is_new) {
        symbol->depth = depth_of(left) > depth_of(right) ? depth_of(left) : depth_of(right);
        symbol->sources = sources_of(left) | sources_of(right);
        symbol->start =
            start_of(left) >= START_ALIKE && start_of(right) >= START_ALIKE ? START_ALIKE : START_UNKNOWN;
    }
    return symbol;
}

void limit_to_type(Symbol *symbol, const Type *type)
{
    if (!is_integer(type))
        return;
    /* Polynomials see the upper half of an unsigned long as negative. */
    if (!type->is_signed && type->size < (long)sizeof(long))
        symbol->has_low = true;
    /* The range of a wider type says nothing useful about a subscript. */
    if (type->size > 1 || symbol->has_high)
        return;
    symbol->has_low = true;
    symbol->has_high = true;
    symbol->low = constant(type->is_signed ? SCHAR_MIN : 0);
    symbol->high = constant(type->is_signed ? SCHAR_MAX : UCHAR_MAX);
    if (type->kind == TYPE_BOOL)
        symbol->high = constant(1);
}

void give_variable(Symbol *symbol, const char *name, const Type *type)
{
    symbol->variable = new_variable(name, type);
    symbol->depth = 0;
    symbol->sources = 0;
    symbol->start = START_ALIKE;
    limit_to_type(symbol, type);
    symbol->variable->symbol = symbol;
}

const Symbol *parameter_of(const Variable *variable)
{
    /* A copy of the variable is no parameter. */
    return variable->symbol && variable->symbol->variable == variable ? variable->symbol : NULL;
}

Symbol *computed_parameter(SymbolTable *table, Expr *definition)
{
    Text key = {0};
    const Nodes nodes = nodes_of_expr(definition);
    FOR_EACH (const Expr, node, nodes.expressions)
        text_print(&key, "(%d %d %p %ld", node->kind, node->op, (const void *)node->type, node->integer);
    bool is_new;
    Symbol *symbol = keyed_symbol(table, text_string(&key), &is_new);
    if (is_new) {
        give_variable(symbol, "value", definition->type);
        symbol->definition = definition;
    }
    return symbol;
}

static Polynomial division(SymbolKind kind, Polynomial dividend, Polynomial divisor)
{
    const Operator op = kind == SYMBOL_QUOTIENT ? OP_DIVIDE : OP_REMAINDER;
    const long by = constant_term(divisor);
    SymbolTable *table = table_of_either(dividend, divisor);
    if (!table && (by == 0 || by == -1)) /* as safe_division has it */
        return scale(dividend, op == OP_DIVIDE ? by : 0);
    if (!table)
        return constant(op == OP_DIVIDE ? constant_term(dividend) / by : constant_term(dividend) % by);
    if (is_constant(divisor) && by > 0 && content(dividend) % by == 0) {
        Polynomial nothing;
        return op == OP_DIVIDE ? divide(dividend, divisor, &nothing) : constant(0);
    }

    Symbol *symbol = NULL;
    if (is_invariant(dividend) && is_invariant(divisor))
        symbol = computed_parameter(table, safe_division(op, host_long(dividend), host_long(divisor)));
    else
        symbol = unknown_function(table, operator_spelling(op), dividend, divisor);
    symbol->kind = kind;
    if (start_of(dividend) == START_ZERO)
        symbol->start = START_ZERO;
    symbol->left = dividend;
    symbol->right = divisor;
    symbol->has_low = is_never_negative(dividend) && (op == OP_REMAINDER || is_never_negative(divisor));
    return of_symbol(symbol);
}

Polynomial quotient_of(Polynomial dividend, Polynomial divisor)
{
    return division(SYMBOL_QUOTIENT, dividend, divisor);
}

Polynomial remainder_of(Polynomial dividend, Polynomial divisor)
{
    return division(SYMBOL_REMAINDER, dividend, divisor);
}

Polynomial product_of(Polynomial left, Polynomial right)
{
    if (can_multiply(left, right) && (is_invariant(left) || is_invariant(right)))
        return multiply(left, right);
    SymbolTable *table = table_of_either(left, right);
    if (is_invariant(left) && is_invariant(right))
        return of_symbol(
            computed_parameter(table, new_binary(OP_MULTIPLY, host_long(left), host_long(right))));
    Symbol *symbol = unknown_function(table, "*", left, right);
    if (start_of(left) == START_ZERO || start_of(right) == START_ZERO)
        symbol->start = START_ZERO;
    symbol->has_low = is_never_negative(left) && is_never_negative(right);
    symbol->factors[0] = left;
    symbol->factors[1] = right;
    return of_symbol(symbol);
}

static Operator extreme_chosen(const Condition *condition, Polynomial left, Polynomial right)
{
    for (long strict = 0; strict <= 1; strict++) {
        if (condition == not_negative(add_constant(subtract(left, right), -strict)))
            return OP_MAXIMUM;
        if (condition == not_negative(add_constant(subtract(right, left), -strict)))
            return OP_MINIMUM;
    }
    return OP_NONE;
}

static Symbol *choice_symbol(const Condition *condition, Polynomial left, Polynomial right)
{
    SymbolTable *table = condition->table;
    Symbol *symbol = NULL;
    if (condition->is_invariant && is_invariant(left) && is_invariant(right)) {
        symbol = computed_parameter(
            table, new_conditional(host_condition(condition), host_long(left), host_long(right)));
    } else {
        symbol = unknown_function(table, format("? %p", (const void *)condition), left, right);
        symbol->depth = condition->depth > symbol->depth ? condition->depth : symbol->depth;
        symbol->start = condition->is_invariant ? symbol->start : START_UNKNOWN;
    }
    symbol->kind = SYMBOL_CHOICE;
    symbol->condition = condition;
    symbol->left = left;
    symbol->right = right;
    symbol->has_low = is_never_negative(left) && is_never_negative(right);
    return symbol;
}

Polynomial choice_of(const Condition *condition, Polynomial left, Polynomial right)
{
    if (condition == always() || are_equal(left, right))
        return left;
    if (condition == never())
        return right;
    const Operator extreme = extreme_chosen(condition, left, right);
    const Polynomial gap = subtract(left, right);
    const bool is_simple = is_affine(left) && is_affine(right);
    const bool has_product = gap.terms[0].degree > 1;
    /* Keeping a row pitch outside the choice lets 'near_edge ? at : at + pitch' be delinearised. */
    if (!extreme && is_invariant(gap) && (!is_simple || has_product) && can_multiply(gap, gap))
        return add(right, multiply(gap, of_symbol(choice_symbol(condition, constant(1), constant(0)))));
    if (!extreme && !is_simple && is_affine(gap))
        return add(right, of_symbol(choice_symbol(condition, gap, constant(0))));
    Symbol *symbol = choice_symbol(condition, left, right);
    symbol->extreme = extreme;
    if (extreme == OP_MAXIMUM)
        symbol->has_low = is_never_negative(left) || is_never_negative(right);
    return of_symbol(symbol);
}

Polynomial maximum_of(Polynomial left, Polynomial right)
{
    const Polynomial gap = subtract(left, right);
    return choice_of(not_negative(gap), left, right);
}

Polynomial minimum_of(Polynomial left, Polynomial right)
{
    const Polynomial gap = subtract(right, left);
    return choice_of(not_negative(gap), left, right);
}

static bool is_invariant_term(const Term *term)
{
    for (int i = 0; i < term->degree; i++)
        if (!term->factors[i]->variable)
            return false;
    return true;
}

bool is_invariant(Polynomial polynomial)
{
    for (int i = 0; i < polynomial.count; i++)
        if (!is_invariant_term(&polynomial.terms[i]))
            return false;
    return true;
}

bool is_affine(Polynomial polynomial)
{
    for (int i = 0; i < polynomial.count; i++)
        if (polynomial.terms[i].degree > 1 && !is_invariant_term(&polynomial.terms[i]))
            return false;
    return true;
}

bool is_never_negative(Polynomial polynomial)
{
    for (int i = 0; i < polynomial.count; i++) {
        const Term *term = &polynomial.terms[i];
        if (term->coefficient < 0)
            return false;
        for (int j = 0; j < term->degree; j++)
            if (!term->factors[j]->has_low || !is_never_negative(term->factors[j]->low))
                return false;
    }
    return true;
}

int depth_of(Polynomial polynomial)
{
    int depth = 0;
    for (int i = 0; i < polynomial.count; i++)
        for (int j = 0; j < polynomial.terms[i].degree; j++)
            if (polynomial.terms[i].factors[j]->depth > depth)
                depth = polynomial.terms[i].factors[j]->depth;
    return depth;
}

Sources sources_of(Polynomial polynomial)
{
    Sources sources = 0;
    for (int i = 0; i < polynomial.count; i++)
        for (int j = 0; j < polynomial.terms[i].degree; j++)
            sources |= polynomial.terms[i].factors[j]->sources;
    return sources;
}

static Start start_of_term(const Term *term)
{
    Start start = START_ALIKE;
    for (int i = 0; i < term->degree; i++) {
        if (term->factors[i]->start == START_ZERO)
            return START_ZERO;
        if (term->factors[i]->start == START_UNKNOWN)
            start = START_UNKNOWN;
    }
    return start;
}

Start start_of(Polynomial polynomial)
{
    Start least = START_ZERO;
    for (int i = 0; i < polynomial.count; i++) {
        const Start start = start_of_term(&polynomial.terms[i]);
        least = start < least ? start : least;
    }
    return least;
}

Polynomial invariant_part(Polynomial polynomial)
{
    Polynomial part = {0};
    for (int i = 0; i < polynomial.count; i++)
        if (is_invariant_term(&polynomial.terms[i]))
            part = add(part, of_term(polynomial.terms[i]));
    return part;
}

List varying_symbols(Polynomial polynomial)
{
    List all = {0};
    List varying = {0};
    collect_symbols(polynomial, &all);
    FOR_EACH (const Symbol, symbol, all)
        if (!symbol->variable)
            list_append(&varying, symbol);
    return varying;
}
