/* Lets a fused kernel of a region read what earlier fused kernels have reduced, from their records on the
 * device. */
#include "ir/build.h"
#include "ir/walk.h"
#include "lower/lowering.h"

static Expr *earlier_field(const Field *field, long slot)
{
    List operands = {0};
    list_append(&operands, new_long(slot + field->offset));
    return new_intrinsic(INTRINSIC_EARLIER, field->type, &operands);
}

Expr *value_on_device(const Offload *offload, const Variable *variable, Expr *before, long slot)
{
    FOR_EACH (const Group, group, offload->plan->groups) {
        const Fields *fields = map_get(&offload->fields, group);
        if (group->object->variable != variable || !fields || !is_arithmetic(variable->type))
            continue;
        Expr *value = earlier_field(fields->value, slot);
        if (group->use == USE_SELECTION) {
            const Fields *choice = map_get(&offload->fields, group->selection);
            return new_conditional(earlier_field(choice->stamp, slot), value, before);
        }
        if (group->use == USE_REDUCTION &&
            (group->extreme || group->op == OP_ADD || group->op == OP_MULTIPLY))
            return combined(group, before, value);
    }
    return NULL;
}

void lower_earlier_results(Lowering *lowering)
{
    const Nodes nodes = nodes_of_stmt(lowering->code.root);
    FOR_EACH (Expr, node, nodes.expressions)
        if (node->kind == EXPR_INTRINSIC && node->intrinsic == INTRINSIC_EARLIER) {
            Expr *results = argument_reference(lowering, ARGUMENT_EARLIER, NULL);
            *node = *new_dereference(byte_offset(results, node->operands[0], pointer_type(node->type)));
        }
}

static Variable *results_parameter(Procedure *kernel)
{
    const Argument *last = list_last(&kernel->arguments);
    if (last && last->kind == ARGUMENT_EARLIER)
        return last->parameter;
    Lowering lowering = {0};
    Variable *parameter = argument_reference(&lowering, ARGUMENT_EARLIER, NULL)->variable;
    list_extend(&kernel->arguments, &lowering.code.arguments);
    list_append(&kernel->function->parameters, parameter);
    return parameter;
}

void skip_after_doubt(const Offload *offload, const Offload *earlier, long slot)
{
    FOR_EACH (Procedure, kernel, offload->kernels) {
        List arguments = {0};
        list_append(&arguments, byte_offset(new_reference(results_parameter(kernel)), new_long(slot),
                                            pointer_type(earlier->result->type)));
        Stmt *test = new_block();
        append_stmt(append_if(test, new_call(earlier->is_doubtful, &arguments)),
                    new_stmt(STMT_RETURN, (Location){0}));
        prepend_stmts(kernel->function->body, &test->children);
    }
}
