/* Plans a loop that uses the running value of a reduction: a prefix sum, a running maximum, or a count that
   gives each chosen element its place. */
#include "analysis/plan/planner.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/arena.h"

enum {
    LONG_LOOP = 32
};

/* Of Access: the group's writes, and the reads that are part of them. */
static List accesses_of_updates(const Plan *plan, const Syntax *syntax, const Group *group, bool with_tests)
{
    List own = list_copy(&group->writes);
    FOR_EACH (const Access, write, group->writes) {
        const Nodes nodes = write->cause ? nodes_of_expr(write->cause) : (Nodes){0};
        FOR_EACH (const Access, read, group->accesses) {
            const Stmt *test = with_tests && read->node ? map_get(&syntax->if_around, read->node) : NULL;
            if (list_contains(&nodes.expressions, read->node) ||
                (test && is_within(write->time, interval_of(plan->nest, test->body))))
                list_add_unique(&own, read);
        }
    }
    return own;
}

/* As match_reduction, but the value of an update may be used. */
static bool match_updates(const Plan *plan, const Syntax *syntax, Group *group)
{
    Syntax lenient = {.accesses_at = syntax->accesses_at};
    FOR_EACH (const Access, write, group->writes)
        if (write->cause)
            map_put(&lenient.is_discarded, write->cause, write);
    return match_reduction(plan->nest, &lenient, group) && group->op != OP_AND && group->op != OP_OR;
}

/* Of equal reals the first must win, and none may be changed on its way in. */
static bool match_plain_extreme(Plan *plan, const Syntax *syntax, Group *group)
{
    if (!is_arithmetic(group->cell_type) || !match_extremes(plan, syntax, group))
        return false;
    const Selection *selection = group->selection;
    group->selection = NULL;
    FOR_EACH (const Choice, choice, selection->choices) {
        const Key *key = &choice->keys[0];
        const bool is_strict = key->op == OP_GREATER || key->op == OP_LESS;
        if (choice->takes_nan || choice->rounds || choice->cuts || key->held->type != group->cell_type ||
            (!is_strict && !is_integer(group->cell_type)))
            return false;
    }
    return true;
}

static Scan *match_variable(Plan *plan, const Syntax *syntax, Group *group)
{
    const List all = group->accesses;
    if (find_induction(root_level(plan), group->object) || !find_exposed_read(&all, root_level(plan), NULL))
        return NULL;
    const List updates = accesses_of_updates(plan, syntax, group, false);
    const List with_tests = accesses_of_updates(plan, syntax, group, true);
    group->accesses = updates;
    bool is_reduction = updates.count == all.count && match_reduction(plan->nest, syntax, group);
    bool matches = match_updates(plan, syntax, group);
    if (!matches) {
        group->accesses = with_tests;
        is_reduction = with_tests.count == all.count;
        matches = match_plain_extreme(plan, syntax, group);
    }
    const Scan scan = {.group = group, .own = group->accesses, .updates = group->writes};
    group->accesses = all;
    if (!matches || is_reduction) {
        group->op = OP_NONE;
        group->extreme = NULL;
        return NULL;
    }
    group->is_live = true;
    return arena_copy(&scan, sizeof scan);
}

Expr *stored_value(const Expr *cause)
{
    if (cause->kind == EXPR_ASSIGN)
        return cause->operands[1];
    Expr *old = new_convert(copy_expr(cause->operands[0], &(Map){0}), cause->computation);
    return new_convert(new_binary(cause->op, old, cause->operands[1]), cause->type);
}

/* In 'p[i] = p[i - 1] + c[i]', a variable can stand for the element that the iteration before stored. */
static Scan *match_array(Plan *plan, const Syntax *syntax, Group *array)
{
    const Level *root = root_level(plan);
    const Access *store = array->writes.count == 1 ? array->writes.items[0] : NULL;
    if (!store || !store->node || !store->cause || store->domain != root->domain || store->level != root ||
        array->object->kind == OBJECT_REACHED || !is_arithmetic(store->type) || store->is_ambiguous ||
        has_side_effects(store->node) || store->cause->is_postfix)
        return NULL;
    const Polynomial stride = coefficient_of(store->offset, root->counter);
    const Polynomial before = subtract(store->offset, stride);
    Group *cell = NEW(Group);
    *cell = (Group){.object = array->object, .name = array->name, .cell_type = store->type};
    cell->offset = substitute(before, root->counter, constant(0));
    if (!is_constant(stride) || is_zero(stride) || !is_invariant(cell->offset))
        return NULL;
    List others = {0};
    FOR_EACH (const Access, access, array->accesses) {
        const bool is_previous = are_equal(access->offset, before) && access->type == store->type &&
                                 access->node && !access->is_ambiguous && access->time < store->time;
        list_append(is_previous ? &cell->accesses : &others, access);
    }
    if (cell->accesses.count == 0)
        return NULL;

    Access update = *(const Access *)cell->accesses.items[0];
    update.cause = new_assign(update.node, stored_value(store->cause));
    Group trial = *cell;
    list_append(&trial.writes, &update);
    trial.accesses = accesses_of_updates(plan, syntax, &trial, false);
    if (!match_updates(plan, syntax, &trial))
        return NULL;
    cell->op = trial.op;
    cell->extreme = trial.extreme;
    array->accesses = others;
    FOR_EACH (const Access, access, cell->accesses)
        map_put(&plan->group_of, access, cell);
    Scan scan = {.group = cell, .store = store, .updates = array->writes};
    FOR_EACH (const Access, access, trial.accesses)
        list_append(&scan.own, access == &update ? store : access);
    return arena_copy(&scan, sizeof scan);
}

/* The count before an update that adds a positive constant to it. Returns false for any other update. */
static bool counts_up_from(const Scan *scan, const Access *update, Polynomial *count)
{
    const Nodes nodes = nodes_of_expr(update->cause);
    FOR_EACH (const Access, read, scan->own)
        if (!read->is_write && list_contains(&nodes.expressions, read->node)) {
            const Polynomial step = subtract(update->value->number, read->value->number);
            *count = read->value->number;
            return is_constant(step) && constant_term(step) > 0;
        }
    return false;
}

/* Whether each access of the group is at 'pitch * count + rest', beside an update that uses up that count. */
static bool is_placed_by(const Scan *scan, const Group *group)
{
    const Access *first = group->accesses.items[0];
    const long pitch = content(subtract(first->offset, invariant_part(first->offset)));
    const Polynomial *common = NULL;
    FOR_EACH (const Access, access, group->accesses) {
        bool is_placed = false;
        FOR_EACH (const Access, update, scan->updates) {
            Polynomial count;
            if (!counts_up_from(scan, update, &count))
                return false;
            const Polynomial rest = subtract(access->offset, scale(count, pitch));
            if (!is_invariant(rest) || access->level != update->level ||
                beyond(update->domain, access->domain) != always())
                continue;
            common = common ? common : arena_copy(&rest, sizeof rest);
            is_placed |= are_equal(rest, *common);
        }
        if (!is_placed || access->size > pitch)
            return false;
    }
    return true;
}

static bool is_compacted(const Plan *plan, const Group *group)
{
    if (group->cell_type || group->object->kind == OBJECT_REACHED)
        return false;
    FOR_EACH (const Scan, scan, plan->scans) {
        const Type *type = scan->group->cell_type;
        if (!scan->store && is_integer(type) && type->size >= (long)sizeof(int) && is_placed_by(scan, group))
            return true;
    }
    return false;
}

/* Such a loop may be parallel, and is then better shared out than run by one thread. */
static bool has_long_free_loop(const Plan *plan)
{
    FOR_EACH (const Level, level, plan->nest->levels) {
        if (level->depth != 2 || !level->has_fixed_count ||
            (is_constant(level->count) && constant_term(level->count) < LONG_LOOP))
            continue;
        bool updates = false;
        bool uses = false;
        FOR_EACH (const Scan, scan, plan->scans)
            FOR_EACH (const Access, access, scan->group->accesses)
                if (is_inside(access->level, level)) {
                    updates |= access->is_write;
                    uses |=
                        !list_contains(&scan->own, access) || (access->cause && access->cause->is_postfix);
                }
        if (!updates || !uses)
            return true;
    }
    return false;
}

static bool is_rounded(const Group *group)
{
    return !is_integer(group->cell_type) && (group->op == OP_ADD || group->op == OP_MULTIPLY);
}

static bool multiplies(const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (const Expr, node, nodes.expressions)
        if (node->op == OP_MULTIPLY && !is_integer(node->type))
            return true;
    return false;
}

/* Whether gcc might fuse an update with a product that leads to its term, which is then never rounded. */
static bool may_fuse_terms(const Nest *nest)
{
    bool has_product = multiplies(nest->code.root);
    FOR_EACH (const Function, function, nest->code.functions)
        has_product |= multiplies(function->body);
    return has_product && nest->code.function->unit->may_fuse;
}

static bool is_own_read(const Scan *scan, const Expr *expr)
{
    FOR_EACH (const Access, access, scan->own)
        if (access->node == expr)
            return true;
    return false;
}

/* Whether an iteration takes in at most one term, by one operation in the value's own type. Starting from
   the identity then gives that very term. */
static bool has_exact_share(const Plan *plan, const Scan *scan)
{
    const Type *type = scan->group->cell_type;
    const Access *update = scan->updates.items[0];
    if (scan->updates.count > 1 || update->level != root_level(plan) || may_fuse_terms(plan->nest) ||
        (type->kind == TYPE_COMPLEX && scan->group->op != OP_ADD))
        return false;
    const Expr *cause = update->cause;
    if (cause->kind == EXPR_UPDATE)
        return cause->computation == type && cause->op != OP_DIVIDE &&
               (!scan->store || is_own_read(scan, cause->operands[1]));
    const Expr *value = cause->operands[1];
    return value->kind == EXPR_BINARY && value->op != OP_DIVIDE &&
           (is_own_read(scan, value->operands[0]) || is_own_read(scan, value->operands[1]));
}

static void choose_order(Plan *plan)
{
    plan->has_exact_shares = true;
    FOR_EACH (const Scan, scan, plan->scans)
        if (is_rounded(scan->group) && !plan->nest->code.function->unit->may_reassociate) {
            plan->scans_in_order = true;
            plan->has_exact_shares &= has_exact_share(plan, scan);
        }
}

Plan *plan_scan(Nest *nest, const Directive *directive)
{
    Plan *plan = begin_plan(nest, directive);
    if (plan->chain.count == 0 || nest->effects.times.count > 0)
        return NULL;
    plan->chain.count = 1;
    const Syntax syntax = read_syntax(nest);
    List settled = {0};
    FOR_EACH (Group, group, plan->groups) {
        Scan *scan =
            group->cell_type ? match_variable(plan, &syntax, group) : match_array(plan, &syntax, group);
        if (!scan)
            continue;
        scan->group->use = USE_PRIVATE;
        scan->group->is_running = true;
        list_append(&plan->scans, scan);
        list_append(&settled, scan->group);
    }
    List others = {0};
    FOR_EACH (Group, group, plan->groups)
        if (!group->is_running)
            list_append(is_compacted(plan, group) ? &settled : &others, group);
    plan->groups = others;
    if (plan->scans.count == 0 || has_long_free_loop(plan) || !is_plainly_parallel(plan))
        return NULL;
    list_extend(&plan->groups, &settled);
    ((ChainLoop *)plan->chain.items[0])->axis = 0;
    choose_order(plan);
    return find_slice(plan, &syntax) ? plan : NULL;
}
