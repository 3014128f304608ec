/* A summary takes these calls to touch only their arguments. So a check for errors costs nothing until it
   fails, and a log file costs a test. */
#include "backend/host/observers.h"

#include "ir/effects.h"
#include "ir/library.h"
#include "residency/callbacks.h"

/* gpcc_share sees to the standard streams. */
static const Expr *own_stream(const Expr *call)
{
    const Expr *stream = stream_argument(call);
    return stream && !stream_number(stream) ? stream : NULL;
}

bool may_be_observed(const Expr *call)
{
    return own_stream(call) || (effects_of(call->function) & (EFFECT_CHANGES_FILES | EFFECT_SLEEPS));
}

static const char *escape_from(Scopes *scopes, const Expr *call)
{
    const Nodes own = nodes_of_expr(call);
    const List spared =
        spared_variables(scopes->roles.exposure, scopes->function, call->span.begin, &own.expressions);
    return escape_through(scopes, is_one_of(call->function, "exit ") ? "gpcc_end" : "gpcc_escape",
                          call->location, &spared);
}

static void put_before(Glue *glue, const Expr *call, const char *statements)
{
    open_at(&glue->splice, call->span.begin, format("(({ %s }), ", statements));
    close_at(&glue->splice, call->span.end, ")");
}

static void test_for_observers(Scopes *scopes, const Expr *call)
{
    Glue *glue = scopes->glue;
    const unsigned effects = effects_of(call->function);
    const Expr *stream = own_stream(call);
    const bool has_stream = stream && stream->span.end > 0;
    /* The runtime must hear of each file that is closed, since its descriptor will be used again. */
    const char *guard = effects & EFFECT_CHANGES_FILES ? "" : "gpcc_resident && ";
    const char *action = effects & EFFECT_CHANGES_FILES ? "GPCC_CHANGES_FILES"
                         : effects & EFFECT_SLEEPS      ? "GPCC_SLEEPS"
                                                        : "GPCC_USES_STREAM";
    const char *site = define_site(glue, call->location, scopes->function->name, false);
    const char *test = format("if (%sgpcc_is_observed(&%s, %s, %s)) { %s }", guard, site, action,
                              has_stream ? "gpcc_stream" : "0", escape_from(scopes, call));
    if (!has_stream) {
        put_before(glue, call, test);
        return;
    }
    /* As text that closes, it comes before whatever the argument itself opens with. */
    close_at(&glue->splice, stream->span.begin, "({ void *gpcc_stream = ");
    close_at(&glue->splice, stream->span.end, format("; %s (struct _IO_FILE *)gpcc_stream; })", test));
}

void escape_before_observers(Scopes *scopes)
{
    List functions = list_copy(&scopes->roles.members);
    FOR_EACH (const Function, function, scopes->roles.unit->functions)
        if (facts_of(scopes->roles.linkage, function) & FACT_SUMMARISED)
            list_add_unique(&functions, function);
    FOR_EACH (const Function, function, functions) {
        scopes->function = function;
        const Nodes nodes = nodes_of_stmt(function->body);
        /* Inner calls first, since their text must close first. */
        for (int i = nodes.expressions.count - 1; i >= 0; i--) {
            const Expr *call = nodes.expressions.items[i];
            if (call->kind != EXPR_CALL || call->span.end == 0)
                continue;
            if (call->function->body && !list_contains(&scopes->roles.allocators, call->function))
                list_add_unique(&functions, call->function);
            const LibraryFunction *library = find_library_function(call->function);
            if (library && library->kind == LIBRARY_STOP)
                put_before(scopes->glue, call, escape_from(scopes, call));
            else if (may_be_observed(call))
                test_for_observers(scopes, call);
        }
    }
}

void write_expectations(Glue *glue, const Linkage *linkage)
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
    List alone = {0};
    list_append(&alone, glue->unit);
    const Function *handler = linkage->is_linking ? NULL : find_reading_handler(&alone);
    if (handler)
        remark_on_handler(handler);
    if (handler || linkage->has_reading_handler)
        list_append(&events, "gpcc_expect(GPCC_HANDLER_READS);");
    if (events.count > 0)
        text_line(&glue->output, "__attribute__((constructor)) static void gpcc_expectations(void) { %s }",
                  join(&events, " "));
}
