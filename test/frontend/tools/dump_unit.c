/* Lowers preprocessed files, or reads stored IR, and prints the IR. Fails unless that is valid, and is the
   same after being written and read back.

       dump-unit [--stored] [LANGUAGE FLAG...] {FILE.i | FILE.ir}...

   Each function is followed by what its short text form leaves out. A record that an earlier function's
   parameter pointed to has the same number. --stored prints the complete form instead: of the routines, if
   there are any. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/files.h"
#include "driver/words.h"
#include "frontend/frontend.h"
#include "ir/describe.h"
#include "ir/directive.h"
#include "ir/stored.h"
#include "ir/walk.h"

enum {
    STACK_SIZE = 512 << 20
};

static const char *quoted_span(const Unit *unit, int begin, int end)
{
    return quote(unit->text + begin, (size_t)(end - begin));
}

static void print_extent(const Variable *variable)
{
    const Extent *extent = variable->extent;
    printf("extent %s: level %d of %s%s\n", variable->name, extent->level, extent->owner,
           extent->has_sized_rows ? ", with sized rows" : "");
}

static void print_details(const Function *function, List *records)
{
    FOR_EACH (const Variable, parameter, function->parameters) {
        const Type *target = parameter->type->element;
        if (target && target->kind == TYPE_RECORD) {
            list_add_unique(records, target);
            printf("record of %s: %d\n", parameter->name, list_find(records, target));
        }
    }
    if (function->is_addressed)
        printf("addressed function %s\n", function->name);
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE && statement->variable->extent)
            print_extent(statement->variable);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL && expr->function->is_system)
            printf("system function %s\n", expr->function->name);
}

static void print_variable(const Variable *variable)
{
    static const char *const storages[] = {
        [STORAGE_STATIC_LOCAL] = "local", [STORAGE_INTERNAL] = "internal", [STORAGE_EXTERNAL] = "external"};
    printf("variable %s<%s> %s%s%s%s%s\n", variable->name, describe_type(variable->type),
           storages[variable->storage], variable->is_defined ? " defined" : "",
           variable->is_addressed ? " addressed" : "", variable->is_thread_local ? " thread" : "",
           variable->initializer ? " known" : "");
}

static void print_unit(const Unit *unit, List *records)
{
    FOR_EACH (const Function, function, unit->functions) {
        verify_function(function, "the front end");
        fputs(dump_function(function), stdout);
        print_details(function, records);
    }
    FOR_EACH (const Variable, variable, unit->variables)
        print_variable(variable);
    FOR_EACH (const Directive, directive, unit->directives) {
        const Stmt *statement = directive->statement;
        printf("directive at line %d: %s then %s\n", directive->location.line,
               quoted_span(unit, statement->pragmas_begin, statement->span.begin),
               quoted_span(unit, statement->span.begin, statement->span.end));
    }
}

static Unit *read_or_fail(const char *text)
{
    const char *problem = NULL;
    Unit *unit = read_unit(text, &problem);
    if (!unit)
        fail("%s", problem);
    return unit;
}

static void check_round_trip(const Unit *unit)
{
    const char *text = write_unit(unit, NULL);
    const Unit *copy = read_or_fail(text);
    if (strcmp(write_unit(copy, NULL), text) != 0)
        fail("the IR changed on its way through this text:\n%s", text);
    FOR_EACH (const Function, function, unit->functions)
        if (strcmp(dump_function(function), dump_function(list_at(&copy->functions, function_index))) != 0)
            fail("'%s' was read back as another function", function->name);
}

static List routines_of(const Unit *unit)
{
    List routines = {0};
    FOR_EACH (const Function, function, unit->functions)
        if (function->is_routine)
            list_append(&routines, function);
    return routines;
}

static void *run(void *arguments)
{
    List flags = {0}, records = {0};
    bool wants_stored = false;
    for (char *const *argument = arguments; *argument; argument++) {
        if (**argument == '-') {
            if (is_word(*argument, "--stored"))
                wants_stored = true;
            else
                list_append(&flags, *argument);
            continue;
        }
        const Text text = read_file(*argument);
        const Source source = {*argument, text_string(&text), text.length, flags};
        const bool is_stored = matches(*argument, "*.ir");
        const Unit *unit = is_stored ? read_or_fail(source.text) : parse_unit(&source);
        const List routines = routines_of(unit);
        if (wants_stored)
            fputs(write_unit(unit, routines.count > 0 ? &routines : NULL), stdout);
        else
            print_unit(unit, &records);
        check_round_trip(unit);
    }
    exit(error_count() > 0);
}

int main(int argc, char **argv)
{
    setenv("LIBCLANG_NOTHREADS", "1", true);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    if (argc < 2 || pthread_create(&thread, &attributes, run, argv + 1) != 0)
        fail("usage: dump-unit [LANGUAGE FLAG...] FILE.i...");
    return pthread_join(thread, NULL);
}
