/* Writes the escapes before calls during which other code may look at memory, and what the runtime must
   expect of the unit. */
#include "backend/host/scopes.h"
#include "ir/effects.h"

static const char *escape_from(Scopes *scopes, const Action *action)
{
    return escape_through(scopes, is_one_of(action->call->function, "exit ") ? "gpcc_end" : "gpcc_escape",
                          action->escape.location, &action->escape.spared);
}

static void put_before(Glue *glue, const Expr *call, const char *statements)
{
    open_at(&glue->splice, call->span.begin, format("(({ %s }), ", statements));
    close_at(&glue->splice, call->span.end, ")");
}

void write_observation(Scopes *scopes, const Action *action)
{
    const Expr *call = action->call;
    Glue *glue = scopes->glue;
    const unsigned effects = effects_of(call->function);
    const Expr *stream = own_stream(call);
    const bool has_stream = stream && stream->span.end > 0;
    /* The runtime must hear of each file that is closed, since its descriptor will be used again. */
    const char *guard = effects & EFFECT_CHANGES_FILES ? "" : "gpcc_resident && ";
    const char *event = effects & EFFECT_CHANGES_FILES ? "GPCC_CHANGES_FILES"
                        : effects & EFFECT_SLEEPS      ? "GPCC_SLEEPS"
                                                       : "GPCC_USES_STREAM";
    const char *site = define_site(glue, call->location, scopes->function->name, false);
    const char *test = format("if (%sgpcc_is_observed(&%s, %s, %s)) { %s }", guard, site, event,
                              has_stream ? "gpcc_stream" : "0", escape_from(scopes, action));
    if (!has_stream) {
        put_before(glue, call, test);
        return;
    }
    /* As text that closes, it comes before whatever the argument itself opens with. */
    close_at(&glue->splice, stream->span.begin, "({ void *gpcc_stream = ");
    close_at(&glue->splice, stream->span.end, format("; %s (struct _IO_FILE *)gpcc_stream; })", test));
}

void write_stop(Scopes *scopes, const Action *action)
{
    put_before(scopes->glue, action->call, escape_from(scopes, action));
}

void write_expectations(Glue *glue, const ResidencyPlan *plan)
{
    List events = {0};
    FOR_EACH (const Function, function, glue->unit->functions) {
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Expr, call, nodes.expressions) {
            if (call->kind != EXPR_CALL || call->span.end == 0)
                continue;
            if (is_one_of(call->function, "mmap mmap64 mremap munmap shmat shmdt mprotect "))
                put_before(glue, call, "gpcc_expect(GPCC_MAPS_MEMORY);");
            else if (is_one_of(call->function, "pthread_create thrd_create "))
                list_add_unique(&events, "gpcc_expect(GPCC_STARTS_THREADS);");
            else if (is_one_of(call->function, "pthread_cancel "))
                list_add_unique(&events, "gpcc_expect(GPCC_CANCELS_THREADS);");
        }
    }
    if (plan->has_reading_handler)
        list_append(&events, "gpcc_expect(GPCC_HANDLER_READS);");
    if (events.count > 0)
        text_line(&glue->output, "__attribute__((constructor)) static void gpcc_expectations(void) { %s }",
                  join(&events, " "));
}
