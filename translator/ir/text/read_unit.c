/* Reads a unit: its types, its variables and its functions. */
#include <limits.h>

#include "ir/describe.h"
#include "ir/stored.h"
#include "ir/text/reader.h"
#include "support/arena.h"

static void read_parameters(IrReader *reader, Function *function)
{
    expect_word(reader, "(");
    while (has_item_before(reader, ")")) {
        (void)accept_word(reader, ",");
        if (accept_word(reader, "..."))
            function->is_variadic = true;
        else
            list_append(&function->parameters, read_variable(reader));
    }
}

static void read_function(IrReader *reader)
{
    const Location location = read_location(reader);
    const FunctionKind kind = (FunctionKind)expect_one_of(reader, function_words);
    Function *function = function_labelled(reader, read_label(reader));
    if (function->result)
        reject(reader, "a function that it has not defined yet");
    function->kind = kind;
    function->location = location;
    expect_word(reader, "<");
    function->result = read_type(reader);
    read_parameters(reader, function);
    function->is_routine = accept_word(reader, "routine");
    read_flags(reader, function, function_flags);
    if (accept_word(reader, "body")) {
        reader->function = function;
        function->body = read_body(reader);
        list_append(&reader->unit->functions, function);
    }
    expect_word(reader, "\n");
}

static void read_contents(IrReader *reader)
{
    Unit *unit = reader->unit;
    read_type_definitions(reader);
    expect_word(reader, "unit");
    unit->path = read_string(reader);
    unit->identifier = read_string(reader);
    unit->complex_rules = (ComplexRules)expect_one_of(reader, complex_words);
    read_flags(reader, unit, unit_flags);
    expect_word(reader, "\n");
    while (accept_word(reader, "variable")) {
        list_append(&unit->variables, read_variable(reader));
        expect_word(reader, "\n");
    }
    while (has_item_before(reader, "end\n"))
        read_function(reader);
}

static const char *find_problem(const IrReader *reader)
{
    if (reader->problem)
        return reader->problem;
    FOR_EACH (const Function, function, reader->mentioned)
        if (!function->result)
            return format("its IR does not declare '%s'", function->name);
    FOR_EACH (const Function, function, reader->unit->functions) {
        const char *violation = find_violation(function, &(Location){0});
        if (violation)
            return format("in its IR of '%s', %s", function->name, violation);
    }
    return NULL;
}

Unit *read_unit(const char *text, const char **problem)
{
    IrReader reader = {.text = text, .at = text, .unit = NEW(Unit)};
    expect_word(&reader, "gpcc-ir");
    const long version = read_long(&reader, 1, INT_MAX);
    expect_word(&reader, "\n");
    if (!reader.problem && version != IR_VERSION) {
        *problem = format("its IR is of version %ld, and this gpcc reads version %d", version, IR_VERSION);
        return NULL;
    }
    read_contents(&reader);
    *problem = find_problem(&reader);
    return *problem ? NULL : reader.unit;
}
