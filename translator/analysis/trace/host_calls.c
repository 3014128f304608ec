/* Traces calls of library functions that only the host can make. */
#include "analysis/mpi_calls.h"
#include "analysis/trace/tracer.h"
#include "ir/effects.h"
#include "ir/walk.h"

bool has_known_effects(const Function *function)
{
    const MpiCall *mpi = find_mpi_call(function);
    return has_listed_effects(function) || is_heap_function(function) || (mpi && !mpi->keeps_buffers);
}

static void may_touch(Tracer *tracer, Expr *call, int argument, const Value *pointer, Polynomial size,
                      bool is_write)
{
    const Condition *domain = tracer->state.domain;
    State before = copy_state(&tracer->state);
    const Condition *happens = unknown_condition(tracer->symbols, current_depth(tracer));
    before.domain = both(domain, negation(happens));
    tracer->state.domain = both(domain, happens);
    touch_bytes(tracer, call, argument, pointer, size, is_write);
    merge_state(tracer, &before);
    tracer->state.domain = domain;
}

static void read_text(Tracer *tracer, Expr *call, int argument, const Value *pointer, Polynomial size)
{
    const List *accesses = &tracer->nest->accesses;
    const int first = accesses->count;
    may_touch(tracer, call, argument, pointer, size, false);
    for (int i = first; i < accesses->count; i++)
        ((Access *)accesses->items[i])->is_text = is_invariant(pointer->number);
}

/* The size of the one thing that it points to, as it is passed or else before its casts; 0 if neither tells.
 */
static long size_of_target(const Expr *pointer)
{
    const Type *own = without_conversions(pointer)->type;
    const long size = pointer->type->element->size;
    if (pointer->type->element->kind != TYPE_VOID)
        return size;
    return own->kind == TYPE_POINTER && own->element->kind != TYPE_VOID ? own->element->size : 0;
}

static void touch_argument(Tracer *tracer, Expr *call, int argument, const Value *pointer, ArgumentUse use,
                           Polynomial size)
{
    if (without_conversions(call->operands[argument])->kind == EXPR_INTEGER)
        return;
    const Polynomial anything = of_symbol(new_unknown(tracer->symbols, current_depth(tracer), 0));
    const long one = size_of_target(call->operands[argument]);
    if (use == USE_TEXT)
        read_text(tracer, call, argument, pointer, anything);
    else if (use == USE_INPUT || use == USE_OUTPUT || use == USE_END_POINTER)
        may_touch(tracer, call, argument, pointer, one > 0 ? constant(one) : anything, use != USE_INPUT);
    else if (use == USE_ANY_BYTES)
        may_touch(tracer, call, argument, pointer, anything, true);
    else if (use == USE_READ)
        touch_bytes(tracer, call, argument, pointer, size, false);
    else if (use == USE_WRITE)
        may_touch(tracer, call, argument, pointer, size, true);
}

void trace_variable_arguments(Tracer *tracer, Expr *call, const List *arguments)
{
    FOR_EACH (const Value, argument, *arguments)
        if (argument_index >= call->function->parameters.count && argument->type->kind == TYPE_POINTER)
            touch_argument(tracer, call, argument_index, argument,
                           printed_use(call->operands[argument_index]), constant(0));
}

const Value *trace_host_call(Tracer *tracer, Expr *call, const List *arguments)
{
    Value *result = unknown_value(tracer->symbols, call->type, current_depth(tracer), ~(Sources)0);
    /* In a function that reports its accesses, these calls become the runtime's own. */
    if (is_heap_function(call->function))
        return tracer->function ? NULL : result;
    if (!has_listed_effects(call->function))
        return NULL;
    const unsigned effects = effects_of(call->function);
    if (effects & EFFECT_OWNS_RESULT)
        result->is_wild = false;
    tracer->nest->effects.reads_clock |= (effects & EFFECT_READS_CLOCK) || uses_errno(call);
    Polynomial size = constant(1);
    FOR_EACH (const Value, argument, *arguments)
        if (argument_use(call, argument_index) == USE_SIZE)
            size = product_of(size, argument->number);
    FOR_EACH (const Value, argument, *arguments)
        if (argument->type->kind == TYPE_POINTER)
            touch_argument(tracer, call, argument_index, argument, argument_use(call, argument_index), size);
    return result;
}
