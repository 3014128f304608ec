#include "normalize/library_idioms.h"

#include "ir/build.h"
#include "ir/effects.h"
#include "ir/walk.h"
#include "normalize/supplied_functions.h"

static const struct {
    const char *table, *function;
} character_tables[] = {
    {"__ctype_b_loc ", "classes_of"},
    {"__ctype_toupper_loc ", "toupper"},
    {"__ctype_tolower_loc ", "tolower"},
};

static const struct {
    const char *gives_old, *gives_new;
    Operator op;
} atomic_updates[] = {
    {"__sync_fetch_and_add* __atomic_fetch_add ", "__sync_add_and_fetch* __atomic_add_fetch ", OP_ADD},
    {"__sync_fetch_and_sub* __atomic_fetch_sub ", "__sync_sub_and_fetch* __atomic_sub_fetch ", OP_SUBTRACT},
    {"__sync_fetch_and_and* __atomic_fetch_and ", "__sync_and_and_fetch* __atomic_and_fetch ", OP_BIT_AND},
    {"__sync_fetch_and_or* __atomic_fetch_or ", "__sync_or_and_fetch* __atomic_or_fetch ", OP_BIT_OR},
    {"__sync_fetch_and_xor* __atomic_fetch_xor ", "__sync_xor_and_fetch* __atomic_xor_fetch ", OP_BIT_XOR},
};

/* For '(*__ctype_b_loc())[c]' and its like; else NULL. */
static Expr *as_character_call(const Expr *element)
{
    const Expr *offset = element->kind == EXPR_DEREFERENCE ? element->operands[0] : element;
    const Expr *table = offset->kind == EXPR_OFFSET ? offset->operands[0] : offset;
    const Expr *call = table->kind == EXPR_DEREFERENCE ? table->operands[0] : table;
    if (offset == element || table == offset || call->kind != EXPR_CALL)
        return NULL;
    List arguments = {0};
    list_append(&arguments, new_convert(offset->operands[1], int_type()));
    for (size_t i = 0; i < sizeof character_tables / sizeof character_tables[0]; i++)
        if (is_one_of(call->function, character_tables[i].table))
            return new_call(supplied_function_named(character_tables[i].function), &arguments);
    return NULL;
}

static Expr *as_plain_operation(const Expr *call)
{
    const Type *pointer = call->operand_count > 0 ? call->operands[0]->type : void_type();
    if (pointer->kind != TYPE_POINTER || pointer->element->kind != TYPE_INTEGER)
        return NULL;
    Expr *address = call->operands[0];
    Expr *target = address->kind == EXPR_ADDRESS ? address->operands[0] : new_dereference(address);
    if (is_one_of(call->function, "__atomic_load_n "))
        return target;
    if (is_one_of(call->function, "__atomic_store_n "))
        return new_assign(target, call->operands[1]);
    for (size_t i = 0; i < sizeof atomic_updates / sizeof atomic_updates[0]; i++) {
        const bool gives_old = is_one_of(call->function, atomic_updates[i].gives_old);
        if (!gives_old && !is_one_of(call->function, atomic_updates[i].gives_new))
            continue;
        const Type *computation = target->type->size < (long)sizeof(int) ? int_type() : target->type;
        Expr *update = new_update(atomic_updates[i].op, target, new_convert(call->operands[1], computation));
        update->is_postfix = gives_old;
        return update;
    }
    return NULL;
}

/* A loop works on a copy, which other threads of the program would not see. */
static void rule_out_other_threads(Stmt *block)
{
    Stmt *check =
        new_if(new_call(supplied_function_named("may_meet_other_threads"), &(List){0}), new_block());
    check->name = "other threads of the program may take part in its atomic operations";
    List statements = {0};
    list_append(&statements, check);
    list_extend(&statements, &block->children);
    block->children = statements;
}

void replace_library_idioms(const Stmt *body, Stmt *first_block)
{
    const Nodes nodes = nodes_of_stmt(body);
    bool has_atomics = false;
    for (int i = nodes.expressions.count - 1; i >= 0; i--) {
        Expr *node = nodes.expressions.items[i];
        Expr *replacement = node->kind == EXPR_CALL ? as_plain_operation(node) : NULL;
        has_atomics |= replacement != NULL;
        if (node->kind == EXPR_CALL && is_one_of(node->function, "constant_p "))
            replacement = new_integer(int_type(), 0);
        replacement = replacement ? replacement : as_character_call(node);
        if (!replacement)
            continue;
        const Location location = node->location;
        *node = *new_convert(replacement, node->type);
        node->location = location;
    }
    if (has_atomics)
        rule_out_other_threads(first_block);
}
