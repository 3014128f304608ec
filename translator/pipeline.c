/* Takes each marked loop of a unit through analysis, lowering and printing. */
#include "pipeline.h"

#include <stdio.h>

#include "analysis/loops.h"
#include "analysis/marks.h"
#include "backend/host/glue.h"
#include "backend/host/regions.h"
#include "backend/host/scopes.h"
#include "backend/host/steps.h"
#include "ir/describe.h"
#include "ir/foreign.h"
#include "ir/walk.h"
#include "normalize/isolate.h"
#include "support/arena.h"
#include "support/effort.h"
#include "support/embedded.h"
#include "support/intern.h"

enum {
    FUNCTIONS_PER_BUDGET = 500
};

typedef struct {
    const TranslateOptions *options;
    Translation *translation;
    Glue glue;
    List kernels; /* of Function */
    List sites;   /* of Site */
    Map is_taken; /* of interned kernel names */
    Map offloads; /* from an offloaded loop to its first Offload */
} Job;

static void report(const Job *job, const Nest *nest)
{
    const Location location = nest->code.original->location;
    const Location pragma =
        nest->code.original->directive ? nest->code.original->directive->location : location;
    if (nest->code.original->directive && nest->code.original->directive->is_foreign)
        remark(pragma, "this loop stays as gcc compiles it: %s", nest->refusal.reason);
    else if (job->options->fallback)
        warning(pragma, "this loop stays on the host: %s", nest->refusal.reason);
    else
        error(pragma, "cannot offload this loop: %s", nest->refusal.reason);
    FOR_EACH (const Remark, entry, nest->refusal.notes)
        note(entry->location.file ? entry->location : location, "%s", entry->text);
}

static const char *kernel_name(Job *job, const Marked *marked, const char *suffix)
{
    const char *stem = format("%s_line_%d%s", marked->function->name, marked->loop->location.line, suffix);
    /* A kernel's name may hold nothing but ASCII. */
    for (char *at = (char *)stem; *at; at++)
        if ((unsigned char)*at > '~' || *at == '\\' || *at == '$')
            *at = '_';
    const char *name = intern(stem);
    for (int copy = 2; map_get(&job->is_taken, name); copy++)
        name = intern(format("%s_%d", stem, copy));
    map_put(&job->is_taken, name, name);
    return name;
}

static const char *launch_name(const Unit *unit, const Stmt *loop, bool is_open)
{
    if (is_open)
        return format("gpcc_loop_%s_%d", unit->identifier, loop->directive->number);
    return format("gpcc_loop_%d_%d", loop->location.line, loop->span.begin);
}

static void add_kernel(Job *job, const Procedure *kernel)
{
    list_append(&job->kernels, kernel->function);
    list_append(&job->translation->kernel_names, kernel->function->name);
    if (job->options->dump_ir)
        (void)fputs(dump_function(kernel->function), stdout);
}

static void add_kernels(Job *job, const Offload *offload)
{
    if (offload->device_trial.procedure)
        add_kernel(job, offload->device_trial.procedure);
    FOR_EACH (const Procedure, kernel, offload->kernels)
        add_kernel(job, kernel);
}

static bool generate_plans(Job *job, const Marked *marked, const char *launch, bool is_second_choice)
{
    List offloads = {0};
    FOR_EACH (Plan, plan, marked->plans) {
        const Offload *offload = lower_plan(plan, kernel_name(job, marked, ""));
        if (!offload)
            return false;
        list_append(&offloads, offload);
    }
    if (is_second_choice)
        remark(marked->loop->location, "elsewhere it keeps its own order, as follows");
    FOR_EACH (const Offload, offload, offloads) {
        remark_on_mapping(offload->plan);
        remark_on_techniques(offload);
        if (offload->plan->is_optimistic || offloads.count == 1) {
            remark_on_sharing(offload->plan);
            remark_on_copies(offload);
        }
        add_kernels(job, offload);
    }
    if (offloads.count == 0)
        return false;
    if (effort_left() != EFFORT_FULL)
        remark(marked->loop->location, "this loop is much work to analyse, so more is left to checks at run "
                                       "time; set GPCC_EFFORT=4 to allow four times as much");
    if (!is_second_choice)
        map_put(&job->offloads, marked->loop, offloads.items[0]);
    write_launch(&job->glue, launch, marked->directive, &offloads);
    return true;
}

/* A schedule must also beat the plans of the parallel loops 'inside' it (of Marked). */
static bool generate(Job *job, Marked *marked, List *inside)
{
    const char *launch = launch_name(job->glue.unit, marked->loop, job->glue.is_finishing);
    const Schedule *schedule =
        schedule_loop(marked, inside, kernel_name(job, marked, "_step"), job->options->dump_ir);
    if (!schedule && marked->is_void)
        warning(marked->loop->location, "this loop will run in order on the host: unless it is very short, "
                                        "one iteration writes what another touches");
    if (!schedule)
        return generate_plans(job, marked, launch, false);
    remark_on_schedule(schedule);
    FOR_EACH (const Step, step, schedule->steps)
        add_kernels(job, step->offload);
    const char *other = schedule->fewest_threads > 0 ? format("%s_unscheduled", launch) : NULL;
    if (other && !generate_plans(job, marked, other, true))
        return false;
    write_schedule(&job->glue, launch, marked->directive, schedule, other);
    return true;
}

static void add_site(Job *job, const Marked *marked, bool is_open)
{
    const Site site = {marked->loop, marked->directive, launch_name(job->glue.unit, marked->loop, is_open),
                       is_open, map_get(&job->offloads, marked->loop)};
    list_append(&job->sites, arena_copy(&site, sizeof site));
}

static void refuse_missing(Nest *nest)
{
    List names = {0};
    List calls = {0};
    FOR_EACH (const Expr, call, nest->code.missing)
        if (list_add_unique(&names, intern(format("'%s'", call->function->name))))
            list_append(&calls, call);
    if (calls.count == 0 || !refuse(&nest->refusal, "it calls %s, and no file of this link offers %s code",
                                    join(&names, ", "), names.count > 1 ? "their" : "its"))
        return;
    FOR_EACH (const Expr, call, calls)
        add_note(&nest->refusal, call->location,
                 call->function->kind == FUNCTION_INDIRECT
                     ? "no function that '%s' could point to has its address taken; call one by its name"
                     : "'%s' is called here",
                 call->function->name);
    add_note(
        &nest->refusal, nest->code.original->location,
        "compile the files that define them with gpcc, and link their objects or static libraries; where "
        "their source is not at hand, the declarations need '#pragma gp routine' as well");
}

/* Whether compiling the unit alone leaves the loop to the link. */
static bool is_open(const Directive *directive)
{
    Nest *alone = NEW(Nest);
    *alone = (Nest){.code.original = directive->statement, .code.function = directive->function};
    isolate(alone, &(List){0});
    return alone->code.missing.count > 0 && !alone->refusal.reason;
}

static bool offload_inside(Job *job, const Marked *outer, const List *inner)
{
    bool has_any = false;
    FOR_EACH (Marked, marked, *inner) {
        if (!has_any)
            remark(
                outer->loop->location,
                "this loop runs in order on the host, since %s; the parallel loops inside it are offloaded",
                outer->nest->refusal.reason);
        if (generate(job, marked, &(List){0})) {
            add_site(job, marked, false);
            has_any = true;
        }
    }
    return has_any;
}

static void translate_loop(Job *job, const Directive *directive)
{
    Marked marked = analyse_loop(directive->statement, directive->function, directive, job->options);
    if (job->options->linkage.is_linking)
        refuse_missing(marked.nest);
    const Level *root = level_of(marked.nest, marked.nest->code.root);
    if (root && root->domain == never()) {
        remark(directive->location, "this loop has no iterations, so there is nothing to offload");
    } else if (marked.nest->code.missing.count > 0 && !marked.nest->refusal.reason) {
        list_append(&job->translation->open_loops, directive);
        add_site(job, &marked, true);
    } else {
        List inner = marked.nest->refusal.is_sequential && !directive->is_foreign
                         ? find_parallel_loops_inside(&marked, job->options)
                         : (List){0};
        if (generate(job, &marked, &inner))
            add_site(job, &marked, false);
        else if (!offload_inside(job, &marked, &inner))
            report(job, marked.nest);
    }
}

/* A loop inside a marked one is planned with it, unless that has a foreign mark and is not offloaded. */
static void translate_loops(Job *job)
{
    const bool is_linking = job->options->linkage.is_linking; /* then compiling has given most messages */
    const Directive *outer = NULL;
    FOR_EACH (const Directive, directive, job->glue.unit->directives) {
        if (directive->kind != DIRECTIVE_OFFLOAD)
            continue;
        if (outer && contains_stmt(outer->statement, directive->statement)) {
            if (!directive->is_foreign && !is_linking)
                remark(directive->location,
                       "this loop is inside the marked loop on line %d, and is planned with it",
                       outer->location.line);
            continue;
        }
        const int site_count = job->sites.count;
        begin_budget(1);
        mute_advice(is_linking && !is_open(directive));
        translate_loop(job, directive);
        mute_advice(false);
        end_budget();
        if (directive->is_foreign && job->sites.count == site_count)
            directive->statement->directive = NULL;
        else
            outer = directive;
    }
}

static void adapt_foreign_pragmas(Job *job)
{
    List offloaded = {0}, open = {0};
    FOR_EACH (const Site, site, job->sites) {
        list_append(&offloaded, site->loop);
        if (site->is_open)
            list_append(&open, site->loop);
    }
    adapt_teams(job->glue.unit, &offloaded, &open);
    FOR_EACH (const Respelling, respelling, job->glue.unit->respellings)
        replace_span(&job->glue.splice, respelling->span, respelling->text);
}

/* Code made at link time may need any static variable that the functions which it includes name. */
static void offer_addresses(Job *job)
{
    const Unit *unit = job->glue.unit;
    const Linkage *linkage = &job->options->linkage;
    Map is_needed = {0};
    FOR_EACH (const Function, function, unit->functions) {
        job->translation->has_routines |= function->is_routine && !function->is_static;
        const Nodes nodes =
            facts_of(linkage, function) & FACT_ADDRESSED ? nodes_of_stmt(function->body) : (Nodes){0};
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_VARIABLE)
                map_put(&is_needed, expr->variable, expr);
    }
    const bool offers_all = job->translation->has_routines || job->translation->open_loops.count > 0;
    FOR_EACH (const Variable, variable, unit->variables) {
        const bool is_called = variable->function && (facts_of(linkage, variable->function) & FACT_ADDRESSED);
        if ((offers_all || is_called || map_get(&is_needed, variable)) && is_private_static(variable) &&
            !(variable->storage == STORAGE_STATIC_LOCAL && variable->is_thread_local))
            list_add_unique(&job->glue.needs_address, variable);
    }
}

static void form_regions(Job *job)
{
    int fused_kernel_count = 0;
    FOR_EACH (Function, function, job->glue.unit->functions) {
        const List found = find_regions(function, &job->offloads, job->options, &fused_kernel_count);
        FOR_EACH (const Region, region, found) {
            remark_on_region(region);
            FOR_EACH (const FusedKernel, fused_kernel, region->fused_kernels)
                add_kernels(job, fused_kernel->offload);
            write_region(&job->glue, region);
        }
    }
}

static void place_scopes(Job *job)
{
    const Unit *unit = job->glue.unit;
    begin_budget(1 + (double)unit->functions.count / FUNCTIONS_PER_BUDGET);
    write_scopes(&job->glue, &job->sites, job->options);
    if (effort_left() == EFFORT_SPENT) {
        warning((Location){.file = unit->path}, "some loops of this file copy their data at every run, since "
                                                "the code between them is too much work to analyse");
        note((Location){0}, "set GPCC_EFFORT=4 to allow four times as much");
    }
    end_budget();
}

static void begin_job(Job *job, Unit *unit, const TranslateOptions *options, Translation *translation)
{
    *job =
        (Job){.options = options, .translation = translation, .glue = {.unit = unit, .splice = {unit, {0}}}};
    job->glue.printer = new_host_printer(&job->glue.output);
    if (options->debug_lines)
        mark_host_lines(job->glue.printer);
}

/* Returns what must come before all other host code. */
static const char *end_job(Job *job)
{
    Glue *glue = &job->glue;
    if (glue->needs_extents)
        text_line(
            &glue->output,
            "static const void *const gpcc_needs_extents __attribute__((used)) = &gpcc_track_allocations;");
    job->translation->stubs = glue->stubs.length > 0 ? text_string(&glue->stubs) : NULL;
    if (job->kernels.count > 0) {
        const unsigned options =
            (job->options->debug_lines ? CUDA_LINE_MARKERS : 0) | (job->options->wraps ? CUDA_WRAPS : 0);
        job->translation->cuda = print_cuda(glue->unit, &job->kernels, options);
    }
    return format("%s\n%s%s", runtime_declarations,
                  job->kernels.count > 0 ? "static struct gpcc_module gpcc_module;\n" : "",
                  text_string(&glue->preamble));
}

bool translate_unit(Unit *unit, const TranslateOptions *options, Translation *translation)
{
    Job job;
    begin_job(&job, unit, options, translation);
    take_marks(unit);
    if (options->dump_ir)
        FOR_EACH (const Function, function, unit->functions)
            (void)fputs(dump_function(function), stdout);
    translate_loops(&job);
    if (error_count() > 0)
        return false;

    FOR_EACH (const Directive, directive, unit->directives)
        replace_span(&job.glue.splice, directive->span, "");
    adapt_foreign_pragmas(&job);
    if (!options->no_residency)
        form_regions(&job);
    place_scopes(&job);
    offer_addresses(&job);
    write_address_functions(&job.glue);
    const char *preamble = end_job(&job);
    translation->host =
        format("%s%s", spliced_text(&job.glue.splice, preamble), text_string(&job.glue.output));
    return true;
}

static void finish_loop(Job *job, const Directive *directive)
{
    Marked marked = analyse_loop(directive->statement, directive->function, directive, job->options);
    refuse_missing(marked.nest);
    if (!generate(job, &marked, &(List){0}))
        report(job, marked.nest);
}

bool finish_unit(Unit *unit, const TranslateOptions *options, Translation *translation)
{
    Job job;
    begin_job(&job, unit, options, translation);
    job.glue.is_finishing = true;
    take_marks(unit);
    const Directive *outer = NULL;
    FOR_EACH (const Directive, directive, unit->directives) {
        if (directive->kind != DIRECTIVE_OFFLOAD ||
            (outer && contains_stmt(outer->statement, directive->statement)))
            continue;
        begin_budget(1);
        if (is_open(directive))
            finish_loop(&job, directive);
        end_budget();
        outer = directive->is_foreign ? NULL : directive;
    }
    const char *preamble = end_job(&job);
    translation->host = format("%s%s", preamble, text_string(&job.glue.output));
    return error_count() == 0;
}
