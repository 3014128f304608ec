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

static const char *test_of_name(Scopes *scopes, const Function *callee)
{
    /* Old code may call a function that it has not declared. */
    const bool may_be_undeclared =
        callee->is_variadic && callee->parameters.count == 0 && callee->result == int_type();
    const char *name = callee->name;
    return test_of(scopes, may_be_undeclared ? format("({ extern int %s(); %s; })", name, name) : name,
                   "GPCC_INSTRUMENTED | GPCC_INSTRUMENTED_VARIADIC");
}

static const char *resume_or_escape(Scopes *scopes, const Calls *around, const char *test, bool resumes)
{
    return format("if (gpcc_scope | gpcc_resident) { if (%s) { %s } else %s }", test,
                  resumes ? RESUME_SCOPE : "", escape_text(scopes, around->location, &around->spared));
}

const char *before_calls(Scopes *scopes, const Calls *around)
{
    if (around->calls.count == 1 && indirect_call_in(around->calls.items[0]))
        return "";
    List tests = {0};
    FOR_EACH (const Expr, call, around->calls) {
        if (find_mpi_call(function_called_by(call)))
            redirect_mpi_call(scopes->glue, scopes->function, call);
        else if (is_in_another_file(function_called_by(call)))
            list_append(&tests, test_of_name(scopes, call->function));
        else if (is_interposable(function_called_by(call)))
            list_append(&tests, format("gpcc_is_own((unsigned long)%s)", call->function->name));
    }
    return tests.count == 0 ? RESUME_SCOPE : resume_or_escape(scopes, around, join(&tests, " && "), true);
}

static const char *shield_text(const Calls *around)
{
    return format("const long gpcc_unshielded = gpcc_shielded; "
                  "if (gpcc_resident) { void *gpcc_spared[] = {%s}; gpcc_shield(gpcc_spared, %d); } ",
                  list_of(&around->spared, "(void *)", ""), around->spared.count);
}

static void open_call(Splice *splice, const Calls *around, const Expr *call, const char *again)
{
    if (again || around->shields)
        open_at(splice, call->span.begin,
                format("({ %s%s", around->shields ? shield_text(around) : "",
                       call->type->kind == TYPE_VOID ? "" : "__auto_type gpcc_returned = "));
    if (indirect_call_in(call))
        open_at(splice, indirect_call_in(call)->operands[0]->span.begin, "({ __auto_type gpcc_callee = ");
}

/* Where a statement has several calls, their order is unknown, so none may undo another's escape. Nobody
   has reported the strings among the variable arguments of a call through a pointer. */
static void close_call(Scopes *scopes, const Calls *around, const Expr *call, const char *again)
{
    Splice *splice = &scopes->glue->splice;
    if (indirect_call_in(call))
        close_at(splice, indirect_call_in(call)->operands[0]->span.end,
                 format("; %s gpcc_callee; })",
                        resume_or_escape(scopes, around, test_of(scopes, "gpcc_callee", "GPCC_INSTRUMENTED"),
                                         around->calls.count == 1)));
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
        open_call(&scopes->glue->splice, around, call, again);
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
