/* Writes the host accesses and escapes of a residency plan into the user's expressions and declarations. */
#include <string.h>

#include "backend/host/scopes.h"
#include "ir/effects.h"
#include "ir/library.h"

const char *escape_through(Scopes *scopes, const char *function, Location location, const List *spared)
{
    const char *site = define_site(scopes->glue, location, scopes->function->name, false);
    if (spared->count == 0)
        return format("if (gpcc_in_scope | gpcc_resident) %s(&%s, 0, 0);", function, site);
    return format(
        "if (gpcc_in_scope | gpcc_resident) { void *gpcc_spared[] = {%s}; %s(&%s, gpcc_spared, %d); }",
        list_of(spared, "(void *)", ""), function, site, spared->count);
}

const char *escape_text(Scopes *scopes, Location location, const List *spared)
{
    return escape_through(scopes, "gpcc_escape", location, spared);
}

const char *touch_text(const Scopes *scopes, const char *arguments, const char *call)
{
    return !call ? NULL
                 : format("if (%sgpcc_resident) { %s %s; }",
                          scopes->is_in_short_loop ? "gpcc_is_short && " : "", arguments, call);
}

static Span span_of_name(const Scopes *scopes, const Expr *call)
{
    const char *text = scopes->glue->unit->text + call->span.begin;
    const int begin = call->span.begin + (int)(strstr(text, call->function->name) - text);
    return (Span){begin, begin + (int)strlen(call->function->name)};
}

void redirect_heap_calls(Scopes *scopes, const HostAccess *access)
{
    FOR_EACH (const Expr, call, access->heap_calls)
        replace_span(&scopes->glue->splice, span_of_name(scopes, call),
                     format("gpcc_%s", plain_name(call->function)));
}

typedef struct {
    const char *before; /* statements; or NULL */
    const char *again;  /* to repeat after each call; or NULL */
    const char *copies; /* declarations that both need; or NULL */
} AccessText;

static AccessText access_text(Scopes *scopes, const Action *action)
{
    if (action->escape.reason)
        return (AccessText){.before = escape_text(scopes, action->escape.location, &action->escape.spared)};
    const HostAccess *access = &action->access;
    const TouchCall written = write_touches(scopes->glue, access->touches);
    const char *touches = touch_text(scopes, access->needs_copies ? "" : written.arguments, written.call);
    redirect_heap_calls(scopes, access);
    if (access->calls.calls.count == 0)
        return (AccessText){.before = touches};
    return (AccessText){format("%s %s", touches ? touches : "", before_calls(scopes, &access->calls)),
                        access->is_repeated ? touches : NULL,
                        access->needs_copies ? written.arguments : NULL};
}

void write_before(Scopes *scopes, const Action *action)
{
    const AccessText text = access_text(scopes, action);
    if (action->escape.is_for_teams)
        open_at(&scopes->glue->splice, action->offset, format("if (gpcc_is_in_team()) { %s } ", text.before));
    else if (text.before)
        open_at(&scopes->glue->splice, action->offset, format("%s ", text.before));
    surround_calls(scopes, &action->access.calls, text.again);
}

void write_expression(Scopes *scopes, const Action *action)
{
    const AccessText text = access_text(scopes, action);
    if (!text.before)
        return;
    Splice *splice = &scopes->glue->splice;
    if (text.copies)
        open_at(splice, action->statement->span.begin, format("{ %s ", text.copies));
    open_at(splice, action->expr->span.begin, format("(({ %s }), ", text.before));
    surround_calls(scopes, &action->access.calls, text.again);
    close_at(splice, action->expr->span.end, ")");
    if (text.copies)
        close_at(splice, action->statement->span.end, " }");
}

void write_bulk_copy(Scopes *scopes, const Action *action)
{
    Glue *glue = scopes->glue;
    const char *touches = access_text(scopes, action).before;
    open_at(&glue->splice, action->expr->span.begin,
            format("(({ %s %s }), ", touches ? touches : "", RESUME_SCOPE));
    const Span name = span_of_name(scopes, action->call);
    const char *text = glue->unit->text;
    const bool is_fill = find_library_function(action->call->function)->kind == LIBRARY_FILL;
    replace_span(&glue->splice, name, is_fill ? "gpcc_memset" : "gpcc_memmove");
    open_at(&glue->splice, (int)(strchr(text + name.end, '(') - text) + 1,
            format("&%s, ", define_site(glue, action->call->location, scopes->function->name, false)));
    close_at(&glue->splice, action->expr->span.end, ")");
}
