/* The function that announces what a piece of host code touches. */
#include "analysis/symbolic/host_value.h"
#include "emit/glue/scopes.h"

/* Its boxes are only right if the guards hold. */
static void write_guards(Writer *writer, const Nest *nest)
{
    FOR_EACH (const Guard, guard, nest->guards) {
        const char *holds = value_text(writer, guard->holds);
        text_line(&writer->body, "if (!%s) {", holds);
        text_line(&writer->body, "    gpcc_escape(&%s, 0, 0);", writer->site);
        text_line(&writer->body, "    return;");
        text_line(&writer->body, "}");
    }
}

static void say_what_moves(const Offload *offload, const Nest *nest)
{
    FOR_EACH (const Array, array, offload->arrays) {
        bool is_large = array->is_unbounded;
        FOR_EACH (const Box, box, array->boxes)
            is_large |= box->rank > 0;
        if (is_large)
            remark(
                nest->original->location,
                "the host %s '%s' here, between offloaded loops, so %s moves each time; mark this loop too, "
                "or run it less often",
                array->is_written ? "writes" : "reads", array->region->name,
                array->is_unbounded ? "all of it" : "that part");
    }
}

const char *write_touches(Glue *glue, const Nest *nest, const Exposure *exposure, TouchOptions options)
{
    Offload offload = {0};
    List kept = {0};
    FOR_EACH (const Access, access, nest->accesses) {
        const Region *region = access->region;
        const bool leads_on = access->leads_to && access->leads_to->accesses.count > 0;
        if (region->kind != REGION_LOCAL &&
            (leads_on || !region->variable || may_be_on_device(exposure, region->variable)))
            list_append(&kept, access);
    }
    find_host_arrays(&offload, &kept, options.is_repeated);
    if (offload.arrays.count == 0)
        return nest->reads_clock ? "if (gpcc_resident) gpcc_wait();" : NULL;
    if (options.is_in_time_loop)
        say_what_moves(&offload, nest);

    forget_host_names(glue->printer);
    const Interface interface = find_interface(nest->original, NULL);
    Writer writer = {.glue = glue, .nest = nest, .interface = &interface, .body = {.indent = 1}};
    writer.site = define_site(glue, nest->original->location, nest->function->name, false);
    if (nest->reads_clock)
        text_line(&writer.body, "gpcc_wait();");
    write_guards(&writer, nest);
    const int count = write_descriptors(&writer, &offload);
    text_line(&writer.body, "gpcc_touch(&%s, gpcc_arrays, gpcc_accesses, %d);", writer.site, count);

    const char *name = format("gpcc_touch_%d", glue->site_count);
    text_line(&glue->preamble, "static void %s(void **);", name);
    text_line(&glue->output, "\nstatic void %s(void **gpcc_arguments)\n{\n%s}", name,
              text_string(&writer.body));
    return format("if (gpcc_resident) { %s %s(gpcc_arguments); }", pack_arguments(&interface), name);
}
