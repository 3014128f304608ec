/* How generated code reaches variables of static storage that its call site does not pass. */
#include "backend/host/glue.h"
#include "ir/walk.h"
#include "support/intern.h"

static const char *function_name(const Variable *variable)
{
    return format("gpcc_address_%s_%d", variable->unit->identifier, variable->number);
}

static bool is_new(Glue *glue, const char *name)
{
    const bool was_declared = map_get(&glue->is_declared, intern(name)) != NULL;
    map_put(&glue->is_declared, intern(name), name);
    return !was_declared;
}

/* By its assembler name, which needs no declaration in scope. */
static const char *external_address(Glue *glue, Text *file, const Variable *variable)
{
    const char *name = format("gpcc_%s_%s", variable->function ? "function" : "extern", variable->name);
    if (!is_new(glue, format("%s in %s", name, file == &glue->stubs ? "stubs" : "unit")))
        return name;
    if (variable->function)
        text_line(file, "extern void %s(void) __asm__(%s);", name, quote_string(variable->name));
    else
        text_line(file, "extern %schar %s[] __asm__(%s);", variable->is_thread_local ? "__thread " : "", name,
                  quote_string(variable->name));
    return name;
}

/* In this unit's text, another file's global could be taken for a static of the same name. */
static const char *address_through_stub(Glue *glue, const Variable *variable)
{
    const char *name = format("gpcc_address_of_%s", variable->name);
    if (is_new(glue, name)) {
        text_line(&glue->preamble, "extern void *%s(void) __attribute__((visibility(\"hidden\")));", name);
        const char *address = external_address(glue, &glue->stubs, variable);
        text_line(&glue->stubs,
                  "__attribute__((weak, visibility(\"hidden\"))) void *%s(void) { return (void *)%s; }", name,
                  address);
    }
    return format("%s()", name);
}

const char *address_of_static(Glue *glue, const Variable *variable)
{
    const bool is_own = !glue->is_finishing && variable->unit == glue->unit;
    if (variable->storage == STORAGE_EXTERNAL && !glue->is_finishing && !is_own &&
        list_contains(&glue->program, variable->unit))
        return address_through_stub(glue, variable);
    if (variable->storage == STORAGE_EXTERNAL && !(is_own && variable->is_defined))
        return external_address(glue, &glue->preamble, variable);
    if (variable->storage != STORAGE_STATIC_LOCAL && is_own) {
        /* The launch function's own variables have the user's names, and would hide it. */
        const char *name = format("gpcc_global_%s", variable->name);
        if (is_new(glue, name))
            text_line(&glue->output, "static __inline__ void *%s(void) { return (void *)&%s; }", name,
                      variable->name);
        return format("%s()", name);
    }
    const char *name = function_name(variable);
    if (is_new(glue, name))
        text_line(&glue->output, "extern void *%s(void) __attribute__((visibility(\"hidden\")));", name);
    if (is_own)
        list_add_unique(&glue->needs_address, variable);
    return format("%s()", name);
}

const char *interposition_test(Glue *glue, const Nest *nest)
{
    List tests = {0};
    FOR_EACH (Function, function, nest->code.functions) {
        if (!is_interposable(function))
            continue;
        const Variable stand_in = {.name = function->name,
                                   .storage = STORAGE_EXTERNAL,
                                   .unit = function->unit,
                                   .function = function};
        list_add_unique(&tests,
                        intern(format("gpcc_is_own((unsigned long)%s)", address_of_static(glue, &stand_in))));
    }
    return tests.count > 0 ? format("(%s)", join(&tests, " && ")) : NULL;
}

void write_address_functions(Glue *glue)
{
    FOR_EACH (const Variable, variable, glue->needs_address) {
        const char *name = function_name(variable);
        const char *address = format("(void *)&%s", variable->name);
        if (variable->storage == STORAGE_STATIC_LOCAL) {
            /* Its name means nothing outside its block, and -flto changes assembler names. But the linker
               names the start of a section. */
            close_at(&glue->splice, variable->declared_at,
                     format(" static void *const %s_here __attribute__((used, section(\"%s_at\"))) = %s;",
                            name, name, address));
            text_line(&glue->output,
                      "extern void *const __start_%s_at __attribute__((visibility(\"hidden\")));", name);
            address = format("__start_%s_at", name);
        }
        text_line(&glue->output,
                  "__attribute__((weak, visibility(\"hidden\"))) void *%s(void) { return %s; }", name,
                  address);
    }
}
