#include "backend/host/regions.h"

#include "ir/build.h"

/* All fused kernels take the same arguments: the user's variables, and then the stand-ins. */
static Interface find_given(const Region *region, const List *stand_ins)
{
    Interface given = {0};
    FOR_EACH (const FusedKernel, fused_kernel, region->fused_kernels) {
        const Interface output = find_interface(fused_kernel->offload->plan->nest->code.original, NULL);
        FOR_EACH (const Variable, variable, output.variables)
            if (!list_contains(stand_ins, variable))
                list_add_unique(&given.variables, variable);
    }
    return given;
}

static List find_stand_ins(const Region *region)
{
    List stand_ins = {0};
    FOR_EACH (const FusedKernel, fused_kernel, region->fused_kernels)
        FOR_EACH (const Instance, instance, fused_kernel->instances)
            FOR_EACH (const Output, output, instance->outputs)
                list_append(&stand_ins, output->stand_in);
    return stand_ins;
}

static void write_instance(Glue *glue, Text *body, const Instance *instance, bool is_fused)
{
    map_put(&glue->may_be_done, instance->original, instance);
    text_line(body, "gpcc_mark_done(&%s, %d);", (const char *)map_get(&glue->site_of, instance->original),
              is_fused);
    const Interface interface = find_interface(instance->original, NULL);
    FOR_EACH (const Output, output, instance->outputs) {
        const char *name = host_name(glue->printer, output->stand_in);
        if (output->is_live)
            text_line(body, "gpcc_keep_value(%d, &%s, sizeof %s);",
                      list_find(&interface.variables, output->original), name, name);
    }
}

static void write_entry(Glue *glue, const Region *region, const char *name, const char *first_fused_kernel,
                        int given_count, const List *stand_ins)
{
    Text body = {.indent = 1};
    List addresses = {0};
    forget_host_names(glue->printer);
    for (int i = 0; i < given_count; i++)
        list_append(&addresses, format("gpcc_given[%d]", i));
    FOR_EACH (const Variable, variable, *stand_ins) {
        const char *output = host_name(glue->printer, variable);
        text_line(&body, "%s = 0;", host_declaration(glue->printer, variable->type, output));
        list_append(&addresses, format("&%s", output));
    }
    text_line(&body, "void *gpcc_arguments[] = {%s};", addresses.count > 0 ? join(&addresses, ", ") : "0");
    text_line(&body, "int gpcc_launched = %s(gpcc_arguments);", first_fused_kernel);
    FOR_EACH (const FusedKernel, fused_kernel, region->fused_kernels) {
        text_line(&body, "if (gpcc_launched == %d)", fused_kernel_index);
        text_line(&body, "    return;");
        FOR_EACH (const Instance, instance, fused_kernel->instances)
            write_instance(glue, &body, instance, instance_index > 0);
    }
    text_line(&glue->preamble, "static void %s(void **);", name);
    text_line(&glue->output, "\nstatic void %s(void **gpcc_given)\n{\n%s}", name, text_string(&body));
}

void write_region(Glue *glue, const Region *region)
{
    const List stand_ins = find_stand_ins(region);
    const Interface given = find_given(region, &stand_ins);
    Interface all = {.variables = list_copy(&given.variables)};
    list_extend(&all.variables, &stand_ins);

    const char *name = format("gpcc_region_%d_%d", region->first->location.line, region->first->span.begin);
    const char *next = NULL;
    for (int number = region->fused_kernels.count; number > 0; number--) {
        const FusedKernel *fused_kernel = region->fused_kernels.items[number - 1];
        const Instance *first = fused_kernel->instances.items[0];
        const FusedKernelLaunch launch = {format("%s_fused_%d", name, number), number, next,
                                          map_get(&glue->site_of, first->original), &all};
        write_fused_kernel(glue, &launch, fused_kernel->offload);
        next = launch.name;
    }
    write_entry(glue, region, name, next, given.variables.count, &stand_ins);
    map_put(&glue->region_before, region->first,
            format("if (!gpcc_loops_done) { %s %s(gpcc_arguments); }", pack_arguments(&given), name));
}
