/* Puts the procedures of a plan together. */
#include "ir/build.h"
#include "ir/describe.h"
#include "ir/walk.h"
#include "lower/costs.h"
#include "lower/lowering.h"
#include "lower/unaligned.h"
#include "schedule/mapping/short_axis.h"
#include "support/arena.h"
#include "support/intern.h"
#include "symbolic/host_value.h"
#include "symbolic/ranges.h"
#include "target/device.h"

enum {
    STRIP_HEIGHT = 8,
    PATCH_WIDTH = 8,
    PATCH_HEIGHT = 32,
    /* Where each block ends with work of its own, more threads than fill any card are a burden. */
    ENOUGH_THREADS = 1 << 18,
    MOST_ITERATIONS_EACH = 256
};

static Lowering *new_lowering(Offload *offload, bool is_for_host)
{
    Lowering *lowering = NEW(Lowering);
    *lowering = (Lowering){
        .offload = offload,
        .plan = offload->plan,
        .nest = offload->plan->nest,
        .is_for_host = is_for_host,
        .code.prologue = new_block(),
        .code.start = new_block(),
        .code.epilogue = new_block(),
        .task.first_iteration = new_variable("begin", long_type()),
        .task.end_iteration = new_variable("end", long_type()),
        .task.thread = new_variable("thread", long_type()),
    };
    FOR_EACH (const Array, array, offload->arrays)
        if (array->may_alias)
            list_append(&lowering->aliased, array->object);
    return lowering;
}

static void redirect_calls(const Lowering *lowering, const Stmt *body)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (Expr, node, nodes.expressions)
        if (node->kind == EXPR_CALL && copy_of(lowering, node->function))
            node->function = copy_of(lowering, node->function);
}

static void copy_nest(Lowering *lowering)
{
    const Nest *nest = lowering->nest;
    FOR_EACH (const Function, function, nest->code.functions) {
        Function *copy = arena_copy(function, sizeof *function);
        copy->parameters = (List){0};
        FOR_EACH (const Variable, parameter, function->parameters) {
            map_put(&lowering->code.copies, parameter, arena_copy(parameter, sizeof *parameter));
            list_append(&copy->parameters, copy_of(lowering, parameter));
        }
        copy->body = copy_stmt(function->body, &lowering->code.copies);
        map_put(&lowering->code.copies, function, copy);
        list_append(&lowering->code.functions, copy);
        if (map_get(&nest->code.is_recursive, function))
            lowering->flags |= GPCC_RECURSES;
    }
    lowering->code.root = copy_stmt(nest->code.root, &lowering->code.copies);
    redirect_calls(lowering, lowering->code.root);
    FOR_EACH (const Function, function, lowering->code.functions)
        redirect_calls(lowering, function->body);
}

/* Each parameter of the analysis that the code names becomes an argument. */
static void add_value_arguments(Lowering *lowering, const Stmt *body, Map *renamed)
{
    const Nodes nodes = nodes_of_stmt(body);
    FOR_EACH (Expr, node, nodes.expressions) {
        if (node->kind != EXPR_VARIABLE || !parameter_of(node->variable))
            continue;
        if (!map_get(renamed, node->variable)) {
            Variable *parameter = new_variable(node->variable->name, node->type);
            const Argument argument = {
                .kind = ARGUMENT_VALUE, .parameter = parameter, .value = new_reference(node->variable)};
            list_append(&lowering->code.arguments, arena_copy(&argument, sizeof argument));
            map_put(renamed, node->variable, parameter);
        }
        node->variable = map_get(renamed, node->variable);
    }
}

static bool has_barriers(const Lowering *lowering)
{
    if (lowering->lanes.plan)
        FOR_EACH (const Phase, phase, lowering->lanes.plan->phases)
            if (phase->waits_before || phase->waits_after)
                return true;
    return lowering->shares_writes;
}

static List ordered_arguments(const Lowering *lowering)
{
    static const ArgumentKind order[] = {ARGUMENT_DEVICE,     ARGUMENT_VALUE,  ARGUMENT_WINDOW_BEGIN,
                                         ARGUMENT_WINDOW_END, ARGUMENT_BOUNDS, ARGUMENT_COPIES,
                                         ARGUMENT_MAP,        ARGUMENT_MARKS,  ARGUMENT_STATUS,
                                         ARGUMENT_TOTALS,     ARGUMENT_EARLIER};
    List arguments = {0};
    for (size_t i = 0; i < sizeof order / sizeof order[0]; i++)
        FOR_EACH (const Argument, argument, lowering->code.arguments) {
            if (argument->kind != order[i])
                continue;
            list_append(&arguments, argument);
            if (argument->kind != ARGUMENT_DEVICE)
                continue;
            /* The runtime has checked that nothing written overlaps anything else. */
            argument->parameter->is_restrict =
                !list_contains(&lowering->aliased, argument->array->object) && !argument->array->group;
            /* A compiler may keep what a restricted pointer leads to in a register, across a barrier. */
            if (has_barriers(lowering) && argument->array->is_written)
                argument->parameter->is_restrict = false;
            argument->parameter->is_const = !argument->array->is_written;
        }
    return arguments;
}

/* What struct gpcc_task points to: it unpacks the parameters. */
static Function *task_entry(const Lowering *lowering, Function *work, const List *arguments)
{
    const Type *opaque = pointer_type(void_type());
    Function *entry = new_function(format("%s_task", work->name), void_type());
    Variable *packed = new_variable("parameters", pointer_type(opaque));
    list_append(&entry->parameters, packed);
    List values = {0};
    FOR_EACH (const Argument, argument, *arguments) {
        Expr *address = new_dereference(new_offset(new_reference(packed), new_long(argument_index)));
        list_append(&values, new_dereference(new_convert(address, pointer_type(argument->parameter->type))));
    }
    for (int i = arguments->count; i < work->parameters.count; i++) {
        const Variable *own = work->parameters.items[i];
        Variable *parameter = new_variable(own->name, own->type);
        list_append(&entry->parameters, parameter);
        list_append(&values, new_reference(parameter));
    }
    entry->body = new_block();
    append_stmt(entry->body, new_evaluate(new_call(work, &values)));
    entry->location = lowering->nest->code.original->location;
    return entry;
}

static void deliver(Lowering *lowering, Variable *mine, Variable *result)
{
    List operands = {0};
    if (lowering->is_for_host) {
        list_append(&operands, new_convert(new_reference(result), pointer_type(mine->type)));
        list_append(&operands, new_address(new_reference(mine)));
        append_stmt(lowering->code.epilogue, new_evaluate(new_call(lowering->offload->combine, &operands)));
        return;
    }
    list_append(&operands, new_address(new_reference(mine)));
    list_append(&operands, argument_reference(lowering, ARGUMENT_STATUS, NULL));
    Expr *reduce = new_intrinsic(INTRINSIC_REDUCE, void_type(), &operands);
    reduce->function = lowering->offload->combine;
    append_stmt(lowering->code.epilogue, new_evaluate(reduce));
}

static Procedure *assemble(Lowering *lowering, const char *name, Variable *mine)
{
    Variable *result = new_variable("result", pointer_type(void_type()));
    if (mine)
        deliver(lowering, mine, result);
    Function *function = new_function(name, void_type());
    function->location = lowering->nest->code.original->location;
    function->body = lowering->code.prologue;
    if (lowering->code.root)
        list_extend(&function->body->children, &lowering->code.root->children);
    list_extend(&function->body->children, &lowering->code.epilogue->children);

    Map renamed = {0};
    add_value_arguments(lowering, function->body, &renamed);
    FOR_EACH (const Function, callee, lowering->code.functions)
        add_value_arguments(lowering, callee->body, &renamed);
    List values = {0};
    FOR_EACH (const Argument, argument, lowering->code.arguments)
        list_append(&values, argument->parameter);
    list_append(&values, lowering->task.thread);
    lift_variables(lowering, function->body, &values, &lowering->code.variables);

    Procedure *procedure = NEW(Procedure);
    *procedure = (Procedure){
        .function = function,
        .arguments = ordered_arguments(lowering),
        .flags = lowering->flags,
        .extents = {constant(1), constant(1), constant(1)},
        .window_axis = -1,
        .techniques = lowering->techniques,
        .stack_bytes = lowering->code.stack_bytes,
    };
    FOR_EACH (const Argument, argument, procedure->arguments)
        list_append(&function->parameters, argument->parameter);
    if (lowering->is_for_host) {
        Variable *const own[] = {lowering->task.first_iteration, lowering->task.end_iteration,
                                 lowering->task.thread, result};
        for (size_t i = 0; i < sizeof own / sizeof own[0]; i++)
            list_append(&function->parameters, own[i]);
        procedure->function = task_entry(lowering, function, &procedure->arguments);
    } else {
        function->kind = FUNCTION_KERNEL;
    }
    verify_function(function, "lowering");
    FOR_EACH (const Function, callee, lowering->code.functions)
        verify_function(callee, "lowering");
    return procedure;
}

/* Everything but the loops. Returns the thread's record, or NULL. */
static Variable *lower_statements(Lowering *lowering)
{
    copy_nest(lowering);
    lower_stops(lowering);
    const bool may_end_program = (lowering->flags & GPCC_STOPS) != 0;
    declare_copies(lowering);
    declare_cells(lowering);
    if (lowering->nest->effects.prints) {
        lowering->thread.now = declare_own(lowering, NULL, "now", long_type(), new_long(0));
        lowering->flags |= GPCC_PRINTS;
    }
    mark_unaligned_accesses(lowering);
    lower_memory(lowering);
    test_capacities(lowering);
    guard_last_stores(lowering);
    lower_earlier_results(lowering);
    lower_atomics(lowering);
    stamp_scratch_writes(lowering);
    Variable *mine = lower_results(lowering);
    if (lowering->nest->code.is_search)
        lowering->flags |= GPCC_SEARCHES | GPCC_MAY_FAULT;
    if (may_end_program || lowering->nest->code.is_search)
        guard_speculation(lowering);
    note_math_errors(lowering);
    return mine;
}

static void use_fewer_threads(Procedure *kernel)
{
    Polynomial threads = constant(1);
    int outermost = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        threads = product_of(threads, kernel->extents[axis]);
        outermost = are_equal(kernel->extents[axis], constant(1)) ? outermost : axis;
    }
    const Polynomial each =
        minimum_of(quotient_of(threads, constant(ENOUGH_THREADS)), constant(MOST_ITERATIONS_EACH));
    kernel->extents[outermost] = quotient_of(kernel->extents[outermost], maximum_of(each, constant(1)));
}

static Procedure *finish_procedure(Lowering *lowering, const char *name, Variable *mine)
{
    const Nest *nest = lowering->nest;
    const bool is_for_host = lowering->is_for_host;
    if (nest->effects.prints)
        (void)argument_reference(lowering, ARGUMENT_STATUS, NULL);
    Procedure *procedure = assemble(lowering, name, mine);
    if (lowering->mapping.unit_threads > 0) {
        procedure->extents[0] =
            scale(lowering->mapping.units, is_for_host ? 1 : lowering->mapping.unit_threads);
        procedure->waves = lowering->mapping.wave_count;
        if (!is_for_host)
            procedure->block[0] = procedure->function->block_threads = lowering->mapping.unit_threads;
        lowering->offload->needs_own_shape = true;
        return procedure;
    }
    if (is_for_host) {
        /* The loops around it may set variables even if it has no iteration. */
        const ChainLoop *shared = first_parallel_loop(lowering->plan);
        procedure->extents[0] = shared == lowering->plan->chain.items[0]
                                    ? shared->extent
                                    : maximum_of(shared->extent, constant(1));
        return procedure;
    }
    FOR_EACH (const ChainLoop, chain_loop, lowering->plan->chain) {
        if (chain_loop->axis >= 0)
            procedure->extents[chain_loop->axis] = product_of(
                procedure->extents[chain_loop->axis],
                chain_loop_index == 0 ? chain_loop->extent : maximum_of(chain_loop->extent, constant(1)));
        if (chain_loop_index == 0)
            procedure->window_axis = chain_loop->axis;
    }
    if (lowering->lanes.plan) {
        procedure->fewest_lanes = lowering->lanes.plan->fewest;
        procedure->most_lanes = lowering->lanes.plan->most;
        procedure->slab_bytes = lowering->lanes.slab_bytes;
    }
    if (lowering->mapping.wants_few_threads)
        use_fewer_threads(procedure);
    return procedure;
}

static Procedure *main_procedure(Offload *offload, bool is_for_host)
{
    Lowering *lowering = new_lowering(offload, is_for_host);
    Plan *folded = is_for_host ? NULL : fold_short_axis(offload->plan);
    if (folded) {
        const List *chain = &folded->chain;
        lowering->plan = folded;
        list_append(&lowering->techniques,
                    format("%s and %s share the axis x",
                           index_name(((const ChainLoop *)list_at(chain, chain->count - 2))->level),
                           index_name(((const ChainLoop *)list_last(chain))->level)));
    }
    lowering->keeps_loops = true;
    Variable *mine = lower_statements(lowering);
    if (!is_for_host) {
        interleave_copies(lowering);
        defer_checks(lowering);
    }
    lower_levels(lowering);
    if (!is_for_host)
        unroll_along_x(lowering);
    return finish_procedure(lowering, offload->name, mine);
}

static Procedure *totals_procedure(Offload *offload, bool is_for_host)
{
    Lowering *lowering = new_lowering(offload, is_for_host);
    (void)lower_statements(lowering);
    lowering->code.epilogue = new_block();
    lowering->flags &= ~(GPCC_REDUCES | GPCC_SETS_ERRNO);
    lower_scan(lowering, true);
    return finish_procedure(lowering, format("%s_pieces", offload->name), NULL);
}

static Procedure *ordered_procedure(Offload *offload, bool is_for_host)
{
    Lowering *lowering = new_lowering(offload, is_for_host);
    Variable *mine = lower_statements(lowering);
    if (offload->totals)
        lower_scan(lowering, false);
    else
        lower_wavefront(lowering);
    return finish_procedure(lowering, offload->name, mine);
}

static Procedure *lower_with_lanes(Offload *offload, const Lanes *lanes, const char *suffix)
{
    Lowering *lowering = new_lowering(offload, false);
    lowering->lanes.plan = lanes;
    lowering->keeps_loops = true;
    list_append(&lowering->techniques, describe_lanes(lanes));
    if (!place_common_arrays(lowering))
        return NULL;
    const Condition *are_apart = limit_aliases(lowering);
    place_barriers(lanes, &lowering->aliased);
    Variable *mine = lower_statements(lowering);
    lower_lanes(lowering);
    defer_checks(lowering);
    lower_levels(lowering);
    Procedure *kernel = finish_procedure(lowering, format("%s_%s", offload->name, suffix), mine);
    kernel->when = both(lanes->when, are_apart);
    return kernel;
}

static Procedure *kernel_with_lanes(Offload *offload)
{
    const Lanes *lanes = offload->plan->nest->rules.has_short_loops || walks_down_columns(offload->plan)
                             ? NULL
                             : plan_lanes(offload->plan);
    if (!lanes)
        return NULL;
    Lanes *usual = arena_copy(lanes, sizeof *lanes);
    if (lanes->when_wider && lanes->when_wider != always())
        usual->most = usual->fewest;
    Procedure *kernel = lower_with_lanes(offload, usual, "lanes");
    offload->lanes = kernel ? lanes : NULL;
    return kernel;
}

static void add_wider_lanes(Offload *offload)
{
    const Condition *when = offload->lanes ? offload->lanes->when_wider : NULL;
    if (!when || when == always() || when == never())
        return;
    Procedure *kernel = lower_with_lanes(offload, offload->lanes, "wide_lanes");
    kernel->when = both(kernel->when, when);
    list_append(&offload->kernels, kernel);
}

static Procedure *kernel_with_tiles(Offload *offload, TilePurpose purpose)
{
    const Tiles *tiles = plan_tiles(offload->plan, purpose);
    const Condition *when = tiles ? when_tiles_apply(offload, tiles) : never();
    if (when == never())
        return NULL;
    Lowering *lowering = new_lowering(offload, false);
    Variable *mine = lower_statements(lowering);
    lower_tiles(lowering, tiles);

    List names = {0};
    FOR_EACH (const Section, section, tiles->sections)
        FOR_EACH (const Operand, operand, section->staged)
            list_add_unique(&names, intern(format("'%s'", operand->access->object->name)));
    const int share = tiles->shares[SIDE_ROW] * tiles->shares[SIDE_COLUMN];
    list_append(&lowering->techniques, format("tiles of %s pass through shared memory", join(&names, ", ")));
    if (share > 1)
        list_append(&lowering->techniques, format("each thread keeps %d iterations in registers", share));
    if (purpose == TILES_FOR_LINES)
        list_append(&lowering->techniques, format("%d threads move them for every %d that compute",
                                                  tiles->block_width, tiles->threads[SIDE_COLUMN]));

    Procedure *kernel = finish_procedure(lowering, format("%s_tiles", offload->name), mine);
    shape_tiled_kernel(kernel, tiles);
    kernel->when = when;
    return kernel;
}

static Procedure *kernel_with_reuse(Offload *offload)
{
    return kernel_with_tiles(offload, TILES_FOR_REUSE);
}

static Procedure *kernel_with_lines(Offload *offload)
{
    return offload->plan->nest->rules.has_short_loops ? NULL : kernel_with_tiles(offload, TILES_FOR_LINES);
}

static Procedure *kernel_with_strips(Offload *offload)
{
    Lowering *lowering = new_lowering(offload, false);
    lowering->flags = ((const Procedure *)offload->kernels.items[0])->flags;
    const Condition *when = when_strips_pay(lowering);
    if (when == never() || !when->is_invariant || fold_short_axis(offload->plan))
        return NULL;
    when = both(when, limit_aliases(lowering));
    lowering->mapping.is_narrow = true;
    lowering->mapping.strip_height = STRIP_HEIGHT;
    Variable *mine = lower_statements(lowering);
    lower_levels(lowering);
    if (!lower_strips(lowering))
        return NULL;
    list_append(&lowering->techniques,
                format("each thread takes %d neighbouring rows, and counts in 32 bits", STRIP_HEIGHT));
    Procedure *kernel = finish_procedure(lowering, format("%s_strips", offload->name), mine);
    kernel->extents[1] = divided_up(kernel->extents[1], lowering->mapping.strip_height);
    kernel->when = when;
    return kernel;
}

/* As in a transpose: an array that lies along the axis y. NULL if there is none. */
static const Access *find_crosswise(const Plan *plan)
{
    const ChainLoop *row = loop_on_axis(plan, 1);
    if (!row || has_block_clause(plan) ||
        (is_constant(row->extent) && constant_term(row->extent) < PATCH_HEIGHT))
        return NULL;
    FOR_EACH (const Access, access, plan->nest->accesses)
        if (access->object->kind != OBJECT_LOCAL && stride_along(access, row->level) == STRIDE_NEAR &&
            stride_along(access, loop_on_axis(plan, 0)->level) == STRIDE_FAR)
            return access;
    return NULL;
}

/* A warp takes a patch, and so uses whole sectors of memory either way. */
static Procedure *kernel_with_patches(Offload *offload)
{
    Procedure *kernel = offload->kernels.items[0];
    const Access *crosswise = find_crosswise(offload->plan);
    /* A folded kernel has no axis y, so each row of a patch would repeat the first. */
    if (!crosswise || (kernel->flags & GPCC_USES_COPIES) || fold_short_axis(offload->plan))
        return NULL;
    kernel->block[0] = PATCH_WIDTH;
    kernel->block[1] = PATCH_HEIGHT;
    kernel->when = always();
    list_append(&kernel->techniques, format("blocks are %d by %d, since '%s' lies across the rows",
                                            PATCH_WIDTH, PATCH_HEIGHT, crosswise->object->name));
    return kernel;
}

/* At most one kind, since each kernel adds to the time that a build takes. */
static void add_variant(Offload *offload)
{
    static Procedure *(*const builders[])(Offload *) = {
        [VARIANT_TILES] = kernel_with_reuse,   [VARIANT_LANES] = kernel_with_lanes,
        [VARIANT_LINES] = kernel_with_lines,   [VARIANT_PATCHES] = kernel_with_patches,
        [VARIANT_STRIPS] = kernel_with_strips,
    };
    Procedure *variant = NULL;
    for (Variant kind = VARIANT_TILES; kind <= VARIANT_STRIPS && !variant; kind++) {
        variant = builders[kind](offload);
        offload->variant = variant ? kind : VARIANT_NONE;
    }
    if (variant && variant->when == always()) {
        variant->when = NULL;
        offload->kernels.items[0] = variant;
    } else if (variant) {
        list_append(&offload->kernels, variant);
    }
    add_wider_lanes(offload);
}

static void add_procedures(Offload *offload, bool is_for_host, List *procedures)
{
    list_append(procedures, main_procedure(offload, is_for_host));
    Lowering *lowering = new_lowering(offload, is_for_host);
    if (!finish_copies(lowering))
        return;
    Procedure *finish = assemble(lowering, format("%s_finish", offload->name), NULL);
    finish->extents[0] = constant(is_for_host ? 1 : FULL_DEVICE);
    list_append(procedures, finish);
    offload->needs_own_shape = true;
}

/* 'checked' (of Access) need a range check, and no mark. */
static TrialProcedure trial_procedure(Offload *offload, bool is_for_host, const List *checked)
{
    const Plan *plan = offload->plan;
    const List marked = marked_groups(plan, is_for_host);
    if (marked.count == 0 && checked->count == 0)
        return (TrialProcedure){0};
    Lowering *lowering = new_lowering(offload, is_for_host);
    const Trial *trial = lowering->trial.plan = plan_trial(plan, &marked, checked);
    lowering->lanes.plan = offload->lanes && !is_for_host ? lanes_for_trial(offload->lanes, trial) : NULL;
    if (lowering->lanes.plan && !place_common_arrays(lowering))
        lowering->lanes.plan = NULL;
    copy_nest(lowering);
    cut_to_trial(lowering);
    lower_stops(lowering);
    declare_copies(lowering);
    declare_cells(lowering);
    mark_unaligned_accesses(lowering);
    lower_memory(lowering);
    test_capacities(lowering);
    mark_accesses(lowering);
    if (trial->is_speculative || (lowering->flags & GPCC_STOPS))
        guard_speculation(lowering);
    if (lowering->lanes.plan)
        lower_lanes(lowering);
    lower_levels(lowering);
    drop_unused_variables(lowering);
    Expr *marks = new_real(real_type(sizeof(double)), 0);
    FOR_EACH (const Level, level, plan->nest->levels) {
        long count = 0;
        FOR_EACH (const Access, seed, trial->seeds)
            count += seed->level == level;
        if (count > 0)
            marks = new_binary(OP_ADD, marks, times_run(level, count));
    }
    return (TrialProcedure){finish_procedure(lowering, format("%s_trial", offload->name), NULL), trial->reads,
                            trial->writes, count_marked_iterations(plan), marks};
}

static void add_trials(Offload *offload)
{
    const List unsure = accesses_of_unsure_extent(offload);
    flag_marked_arrays(offload);
    offload->device_trial = trial_procedure(offload, false, &(List){0});
    offload->host_trial = trial_procedure(offload, true, &unsure);
}

Offload *begin_offload(Plan *plan, const char *name)
{
    Offload *offload = NEW(Offload);
    *offload = (Offload){.plan = plan, .name = name};
    if (!find_arrays(offload))
        return NULL;
    const ChainLoop *root = plan->chain.items[0];
    offload->iterations = root->axis >= 0 ? root->level->count : constant(1);
    offload->work = work_of(plan->nest, root->level);
    define_result(offload);
    return offload;
}

Offload *lower_for_device(Plan *plan, const char *name)
{
    Offload *offload = begin_offload(plan, name);
    if (offload) {
        add_procedures(offload, false, &offload->kernels);
        add_variant(offload);
    }
    return offload;
}

static Offload *lower_ordered(Plan *plan, const char *name)
{
    Offload *offload = begin_offload(plan, name);
    if (!offload)
        return NULL;
    if (plan->scans.count > 0) {
        define_totals(offload);
        list_append(&offload->kernels, totals_procedure(offload, false));
        list_append(&offload->tasks, totals_procedure(offload, true));
    }
    list_append(&offload->kernels, ordered_procedure(offload, false));
    list_append(&offload->tasks, ordered_procedure(offload, true));
    return offload;
}

Offload *lower_plan(Plan *plan, const char *name)
{
    if (plan->scans.count > 0 || plan->is_wavefront)
        return lower_ordered(plan, name);
    Offload *offload = lower_for_device(plan, name);
    if (offload) {
        add_procedures(offload, true, &offload->tasks);
        add_trials(offload);
    }
    return offload;
}
