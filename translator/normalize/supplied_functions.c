#include "normalize/supplied_functions.h"

#include <string.h>

#include "frontend/frontend.h"
#include "ir/effects.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/embedded.h"

static const Unit *supplied_unit(void)
{
    static const Unit *unit;
    if (unit)
        return unit;
    const char *text = format("# 1 \"<C library>\"\n%s", supplied_source);
    unit = parse_unit(&(Source){.path = "<C library>", .text = text, .length = strlen(text)});
    FOR_EACH (Function, own, unit->functions)
        own->is_system = true;
    FOR_EACH (Variable, variable, unit->variables)
        variable->is_library_state = variable->storage == STORAGE_INTERNAL;
    return unit;
}

Function *supplied_function_named(const char *name)
{
    if (!strstr(supplied_source, format("%s(", name)))
        return NULL;
    FOR_EACH (Function, own, supplied_unit()->functions)
        if (strcmp(own->name, name) == 0)
            return own;
    return NULL;
}

static const Type *with_element(const Type *type, const Type *element)
{
    if (type->kind == TYPE_POINTER)
        return pointer_type(with_element(type->element, element));
    if (type->kind == TYPE_ARRAY)
        return array_type(with_element(type->element, element), type->length);
    return type->kind == TYPE_RECORD ? element : type;
}

/* The type that the array has, if the size agrees; else a struct of that size. */
static const Type *element_of_list(const Expr *base, long size)
{
    const Type *type = without_conversions(base)->type;
    const Type *element = type->kind == TYPE_POINTER ? type->element : void_type();
    if (element->size == size && element->kind != TYPE_ARRAY)
        return element;
    element = innermost_element(element);
    if (element->size == 0 || size % element->size != 0)
        element = integer_type(1, false);
    Type *record = new_record_type("item");
    (void)add_field(record, "parts", array_type(element, size / element->size));
    return record;
}

/* The array comes two places before the size, which is last but one. */
static const Function *for_own_elements(const Function *generic, const Expr *call)
{
    const int position = generic->parameters.count - 2;
    const Expr *size = position < call->operand_count ? without_conversions(call->operands[position]) : NULL;
    if (!size || size->kind != EXPR_INTEGER || size->integer < 1)
        return NULL;
    const Type *element = element_of_list(call->operands[position - 2], size->integer);
    Function *copy = arena_copy(generic, sizeof *generic);
    copy->body = copy_stmt(generic->body, &(Map){0});
    const Nodes nodes = nodes_of_stmt(copy->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_DECLARE)
            statement->variable->type = with_element(statement->variable->type, element);
    FOR_EACH (Expr, node, nodes.expressions)
        node->type = with_element(node->type, element);
    return copy;
}

const Function *find_supplied_function(const Expr *call)
{
    const Function *function = call->function;
    if (!function->is_system || function->body || find_library_function(function))
        return NULL;
    const Function *own = supplied_function_named(plain_name(function));
    return own && is_one_of(own, "qsort bsearch ") ? for_own_elements(own, call) : own;
}

static bool names_signgam(const Unit *unit)
{
    FOR_EACH (const Variable, variable, unit->variables)
        if (variable->storage == STORAGE_EXTERNAL && strcmp(variable->name, "signgam") == 0)
            return true;
    return false;
}

const Function *find_signed_gamma(const Function *function, const Unit *unit, const List *program)
{
    const LibraryFunction *library = find_library_function(function);
    if (!library || strncmp(library->name, "lgamma", strlen("lgamma")) != 0)
        return NULL;
    bool can_tell = names_signgam(unit);
    FOR_EACH (const Unit, other, *program)
        can_tell |= names_signgam(other);
    return can_tell ? supplied_function_named(format("signed_%s", library->name)) : NULL;
}
