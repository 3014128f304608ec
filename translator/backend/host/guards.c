/* The guards that take stack memory off the device when it dies. */
#include "backend/host/scopes.h"
#include "residency/lifetimes.h"
#include "support/arena.h"

/* The test is inline, since a guard may be in a hot loop. */
static const char *guard_named(Glue *glue, const char *name)
{
    static const char definition[] =
        "static __inline__ void gpcc_end_local(const struct gpcc_local *gpcc_it)\n"
        "{ if (gpcc_resident) gpcc_discard(gpcc_it->address, gpcc_it->size); }";
    if (!map_get(&glue->is_declared, definition))
        text_line(&glue->preamble, "%s", definition);
    map_put(&glue->is_declared, definition, definition);
    return format("struct gpcc_local %s __attribute__((cleanup(gpcc_end_local)))", name);
}

static const char *name_for_variable(const Variable *variable, int offset)
{
    return format("gpcc_local_%s_%d", variable->name, offset);
}

static const char *name_for_literal(const Expr *literal)
{
    return format("gpcc_literal_%d", literal->span.begin);
}

const char *guard_text(Glue *glue, const Variable *variable, int offset)
{
    return format(" const %s = {.address = (void *)&%s, .size = sizeof %s};",
                  guard_named(glue, name_for_variable(variable, offset)), variable->name, variable->name);
}

void guard_declaration(Glue *glue, const Function *function, const Stmt *block, const Stmt *declaration)
{
    const Variable *variable = declaration->variable;
    if (!may_be_skipped(function, block, declaration)) {
        close_at(&glue->splice, declaration->span.end, guard_text(glue, variable, declaration->span.begin));
        return;
    }
    const char *name = name_for_variable(variable, declaration->span.begin);
    /* A jump back may bring the variable to life a second time. */
    open_at(&glue->splice, declaration->span.begin, format("gpcc_end_local(&%s); ", name));
    close_at(&glue->splice, declaration->span.end,
             format(" %s.address = (void *)&%s; %s.size = sizeof %s;", name, variable->name, name,
                    variable->name));
}

bool open_guards(Glue *glue, const Exposure *exposure, const Function *function, const Stmt *statement)
{
    Text guards = {0};
    FOR_EACH (const Stmt, child, statement->children)
        if (child->kind == STMT_DECLARE && may_be_on_device(exposure, child->variable) &&
            may_be_skipped(function, statement, child))
            text_print(&guards, "%s = {0}; ",
                       guard_named(glue, name_for_variable(child->variable, child->span.begin)));
    const List literals = literals_dying_with(statement);
    FOR_EACH (const Expr, literal, literals) {
        const char *name = name_for_literal(literal);
        text_print(&guards, "%s = {.size = %ld}; ", guard_named(glue, name), literal->type->size);
        /* Each evaluation writes all of it. */
        close_at(&glue->splice, literal->span.end, format(", gpcc_end_local(&%s), %s.address))", name, name));
    }
    if (guards.length > 0)
        open_at(&glue->splice, statement->pragmas_begin, format("{ %s", text_string(&guards)));
    return guards.length > 0;
}

void close_guards(Glue *glue, const Stmt *statement)
{
    const List literals = literals_dying_with(statement);
    FOR_EACH (const Expr, literal, literals) {
        const Span span = literal->span;
        open_at(&glue->splice, span.begin,
                format("(*(__typeof__(&%.*s))(%s.address = (void *)&", span.end - span.begin,
                       glue->unit->text + span.begin, name_for_literal(literal)));
    }
    close_at(&glue->splice, statement->span.end, " }");
}
