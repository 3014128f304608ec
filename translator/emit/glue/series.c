#include "emit/glue/series.h"

#include "ir/build.h"

/* All stages take the same arguments: the user's variables, and then the stand-ins. */
static Interface find_given(const Series *series, const List *stand_ins)
{
    Interface given = {0};
    FOR_EACH (const Stage, stage, series->stages) {
        const Interface own = find_interface(stage->offload->plan->nest->original, NULL);
        FOR_EACH (const Variable, variable, own.variables)
            if (!list_contains(stand_ins, variable))
                list_add_unique(&given.variables, variable);
    }
    return given;
}

static List find_stand_ins(const Series *series)
{
    List stand_ins = {0};
    FOR_EACH (const Stage, stage, series->stages)
        FOR_EACH (const Turn, turn, stage->turns)
            FOR_EACH (const Own, own, turn->owns)
                list_append(&stand_ins, own->stand_in);
    return stand_ins;
}

static void write_turn(Glue *glue, Text *body, const Turn *turn, bool is_fused)
{
    map_put(&glue->may_be_done, turn->original, turn);
    text_line(body, "gpcc_mark_done(&%s, %d);", (const char *)map_get(&glue->site_of, turn->original),
              is_fused);
    const Interface interface = find_interface(turn->original, NULL);
    FOR_EACH (const Own, own, turn->owns) {
        const char *name = host_name(glue->printer, own->stand_in);
        if (own->is_live)
            text_line(body, "gpcc_keep_value(%d, &%s, sizeof %s);",
                      list_find(&interface.variables, own->original), name, name);
    }
}

static void write_entry(Glue *glue, const Series *series, const char *name, const char *first_stage,
                        int given_count, const List *stand_ins)
{
    Text body = {.indent = 1};
    List addresses = {0};
    forget_host_names(glue->printer);
    for (int i = 0; i < given_count; i++)
        list_append(&addresses, format("gpcc_given[%d]", i));
    FOR_EACH (const Variable, variable, *stand_ins) {
        const char *own = host_name(glue->printer, variable);
        text_line(&body, "%s = 0;", host_declaration(glue->printer, variable->type, own));
        list_append(&addresses, format("&%s", own));
    }
    text_line(&body, "void *gpcc_arguments[] = {%s};", addresses.count > 0 ? join(&addresses, ", ") : "0");
    text_line(&body, "int gpcc_stages = %s(gpcc_arguments);", first_stage);
    FOR_EACH (const Stage, stage, series->stages) {
        text_line(&body, "if (gpcc_stages == %d)", stage_index);
        text_line(&body, "    return;");
        FOR_EACH (const Turn, turn, stage->turns)
            write_turn(glue, &body, turn, turn_index > 0);
    }
    text_line(&glue->preamble, "static void %s(void **);", name);
    text_line(&glue->output, "\nstatic void %s(void **gpcc_given)\n{\n%s}", name, text_string(&body));
}

void write_series(Glue *glue, const Series *series)
{
    const List stand_ins = find_stand_ins(series);
    const Interface given = find_given(series, &stand_ins);
    Interface all = {.variables = list_copy(&given.variables)};
    list_extend(&all.variables, &stand_ins);

    const char *name = format("gpcc_ahead_%d_%d", series->first->location.line, series->first->span.begin);
    const char *next = NULL;
    for (int number = series->stages.count; number > 0; number--) {
        const Stage *stage = series->stages.items[number - 1];
        const Turn *first = stage->turns.items[0];
        const StageLaunch launch = {format("%s_stage_%d", name, number), number, next,
                                    map_get(&glue->site_of, first->original), &all};
        write_stage(glue, &launch, stage->offload);
        next = launch.name;
    }
    write_entry(glue, series, name, next, given.variables.count, &stand_ins);
    map_put(&glue->ahead_of, series->first,
            format("if (!gpcc_loops_done) { %s %s(gpcc_arguments); }", pack_arguments(&given), name));
}
