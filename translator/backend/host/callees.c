/* The text around calls of functions that are instrumented, or may be.

   A function of another file is known only by its address. Each object lists those of its functions that
   are, and a caller looks the address up when it runs. So whatever the linker or the loader makes of a
   name, code that is not instrumented is never entered while data that it can reach is on the device. */
#include <string.h>

#include "analysis/mpi_calls.h"
#include "backend/host/mpi.h"
#include "backend/host/scopes.h"
#include "residency/special_calls.h"

/* A condition. Each test remembers its last answer, so that a hot call costs a comparison. */
static const char *test_of(Scopes *scopes, const char *address, const char *kinds)
{
    static const char definition[] =
        "static __inline__ int gpcc_kind_of(unsigned long gpcc_callee, unsigned long *gpcc_memo)\n"
        "{\n"
        "    unsigned long gpcc_known = __atomic_load_n(gpcc_memo, 0);\n"
        "    if (gpcc_known >> 2 != gpcc_callee)\n"
        "        __atomic_store_n(gpcc_memo, gpcc_known = gpcc_callee << 2 | gpcc_find_callee(gpcc_callee), "
        "0);\n"
        "    return gpcc_known & 3;\n"
        "}";
    Text *preamble = &scopes->glue->preamble;
    if (scopes->memo_count++ == 0)
        text_line(preamble, "%s", definition);
    text_line(preamble, "static unsigned long gpcc_memo_%d;", scopes->memo_count);
    return format("gpcc_kind_of((unsigned long)%s, &gpcc_memo_%d) & (%s)", address, scopes->memo_count,
                  kinds);
}

/* A caller has reported the strings among variable arguments only if it has seen the '...'. */
static const char *test_of_callee(Scopes *scopes, const Function *callee)
{
    const char *name = callee->name;
    if (callee->kind == FUNCTION_INDIRECT)
        return test_of(scopes, "gpcc_callee", "GPCC_INSTRUMENTED");
    if (!is_in_another_file(callee))
        return format("gpcc_is_own((unsigned long)%s)", name);
    if (!lacks_prototype(callee))
        return test_of(scopes, name, "GPCC_INSTRUMENTED | GPCC_INSTRUMENTED_VARIADIC");
    /* Old code may call a function that it has not declared at all. */
    return test_of(scopes,
                   callee->result == int_type() ? format("({ extern int %s(); %s; })", name, name) : name,
                   "GPCC_INSTRUMENTED");
}

static bool is_tested(const Function *callee)
{
    return is_tested_callee(callee) || is_interposable(callee);
}

/* Where a statement has several calls, their order is unknown, so none may undo another's escape. */
static const char *resume_or_escape(Scopes *scopes, const Calls *around, const Function *callee)
{
    const char *test = test_of_callee(scopes, callee);
    return format("if (gpcc_scope | gpcc_resident) { if (%s) { %s } else %s }", test,
                  around->calls.count == 1 ? RESUME_SCOPE : "",
                  escape_text(scopes, around->location, &around->spared));
}

const char *before_calls(Scopes *scopes, const Calls *around)
{
    FOR_EACH (const Expr, call, around->calls)
        if (find_mpi_call(function_called_by(call)))
            redirect_mpi_call(scopes->glue, scopes->function, call);
    return around->calls.count == 1 && is_tested(function_called_by(around->calls.items[0])) ? ""
                                                                                             : RESUME_SCOPE;
}

static const char *shield_text(const Calls *around)
{
    return format("const long gpcc_unshielded = gpcc_shielded; "
                  "if (gpcc_resident) { void *gpcc_spared[] = {%s}; gpcc_shield(gpcc_spared, %d); } ",
                  list_of(&around->spared, "(void *)", ""), around->spared.count);
}

/* The test stands right at the call, so that gcc drops both where they are dead, and needs no definition. */
static void open_call(Scopes *scopes, const Calls *around, const Expr *call, const char *again)
{
    Splice *splice = &scopes->glue->splice;
    if (again || around->shields)
        open_at(splice, call->span.begin,
                format("({ %s%s", around->shields ? shield_text(around) : "",
                       call->type->kind == TYPE_VOID ? "" : "__auto_type gpcc_returned = "));
    if (indirect_call_in(call))
        open_at(splice, indirect_call_in(call)->operands[0]->span.begin, "({ __auto_type gpcc_callee = ");
    else if (is_tested(call->function))
        open_at(splice, call->span.begin,
                format("(({ %s }), ", resume_or_escape(scopes, around, call->function)));
}

static void close_call(Scopes *scopes, const Calls *around, const Expr *call, const char *again)
{
    Splice *splice = &scopes->glue->splice;
    if (indirect_call_in(call))
        close_at(splice, indirect_call_in(call)->operands[0]->span.end,
                 format("; %s gpcc_callee; })", resume_or_escape(scopes, around, function_called_by(call))));
    else if (is_tested(call->function))
        close_at(splice, call->span.end, ")");
    if (again || around->shields)
        close_at(splice, call->span.end,
                 format("; %s%s %s})",
                        around->shields
                            ? "if (gpcc_shielded > gpcc_unshielded) gpcc_shielded = gpcc_unshielded; "
                            : "",
                        again ? again : "", call->type->kind == TYPE_VOID ? "" : "gpcc_returned; "));
}

void surround_calls(Scopes *scopes, const Calls *around, const char *again)
{
    FOR_EACH (const Expr, call, around->calls)
        open_call(scopes, around, call, again);
    for (int i = around->calls.count - 1; i >= 0; i--)
        close_call(scopes, around, around->calls.items[i], again);
}

/* An alias names this very body, even where another definition takes over the function's own name. */
void list_instrumented_functions(Scopes *scopes)
{
    Text *output = &scopes->glue->output;
    List entries = {0};
    FOR_EACH (const Function, function, scopes->plan->roles.members) {
        const char *name = function->name;
        if (function->is_static ? !function->is_addressed : function->is_inline || strcmp(name, "main") == 0)
            continue;
        if (!function->is_static) {
            name = format("gpcc_own_%s", name);
            text_line(output, "static __typeof__(%s) %s __attribute__((alias(%s)));", function->name, name,
                      quote_string(function->name));
        }
        list_append(&entries,
                    format("{.address = (unsigned long)%s, .kind = %s}", name,
                           function->is_variadic ? "GPCC_INSTRUMENTED_VARIADIC" : "GPCC_INSTRUMENTED"));
    }
    if (entries.count > 0)
        text_line(output,
                  "static struct gpcc_callee gpcc_own_callees[] "
                  "__attribute__((used, retain, aligned(8), section(\"gpcc_callees\"))) = {%s};",
                  join(&entries, ", "));
}
