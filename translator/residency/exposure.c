/* Variables that hand addresses to each other form a family. One careless use exposes the whole family. */
#include "residency/exposure.h"

#include <string.h>

#include "analysis/trace/trace.h"
#include "ir/build.h"
#include "ir/effects.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/text.h"

typedef struct Family {
    struct Family *leader;
    bool is_exposed; /* an address of it goes where we do not follow */
    bool is_foreign; /* it may hold an address that came from there */
    bool has_global;
    bool has_stack;  /* a longjmp may end its life unseen */
    List frees;      /* of Expr */
    List parameters; /* of Variable: those that it is passed to */
} Family;

typedef struct {
    const Variable *target, *source;
} Copy;

struct Exposure {
    const Unit *unit;
    Map families;     /* from Variable */
    Map is_reachable; /* of Variable: its address may come to a marked loop */
    Map is_statement; /* of Expr: its value is not used */
    List variables;   /* of Variable: all that have a family */
    Map is_shifted;   /* of Variable: a pointer that may point past the start of its object, or outside it */
    List copies;      /* of Copy */
    Map is_allocator; /* of Function: it returns new memory, and keeps no pointer to it */
};

static Family *family_of(Exposure *exposure, const Variable *variable)
{
    Family *family = map_get(&exposure->families, variable);
    if (!family) {
        family = NEW(Family);
        family->has_global = variable->storage != STORAGE_AUTOMATIC;
        family->has_stack = !family->has_global && variable->type->kind != TYPE_POINTER;
        family->is_exposed = variable->storage == STORAGE_EXTERNAL || variable->is_named_unseen ||
                             (variable->is_addressed && variable->type->kind == TYPE_POINTER);
        /* Its initializer may be any address. */
        family->is_foreign = family->has_global && variable->type->kind == TYPE_POINTER;
        map_put(&exposure->families, variable, family);
        list_append(&exposure->variables, variable);
    }
    while (family->leader)
        family = family->leader;
    return family;
}

static void unite(Family *family, Family *other)
{
    if (family == other)
        return;
    other->leader = family;
    family->is_exposed |= other->is_exposed;
    family->is_foreign |= other->is_foreign;
    family->has_global |= other->has_global;
    family->has_stack |= other->has_stack;
    list_extend(&family->frees, &other->frees);
    list_extend(&family->parameters, &other->parameters);
}

bool is_stack_allocator(const Function *function)
{
    return strcmp(function->name, "alloca") == 0 || strstr(function->name, "__builtin_alloca");
}

static bool is_allocation(const Exposure *exposure, const Expr *expr)
{
    static const char names[] = " malloc calloc realloc aligned_alloc memalign valloc _mm_malloc ";
    if (expr->kind != EXPR_CALL)
        return false;
    return map_get(&exposure->is_allocator, expr->function) ||
           (expr->function->is_system && strstr(names, format(" %s ", expr->function->name)));
}

/* The variable whose object a pointer points into, if the expression shows that; else NULL. */
static const Variable *source_of(const Expr *pointer)
{
    if (pointer->kind == EXPR_VARIABLE)
        return pointer->variable;
    if (pointer->kind == EXPR_OFFSET || pointer->kind == EXPR_UPDATE || pointer->kind == EXPR_ASSIGN ||
        (pointer->kind == EXPR_CONVERT && pointer->operands[0]->type->kind == TYPE_POINTER))
        return source_of(pointer->operands[0]);
    if (pointer->kind != EXPR_ADDRESS && pointer->kind != EXPR_DECAY)
        return NULL;
    const Expr *place = pointer->operands[0];
    while (place->kind == EXPR_MEMBER || place->kind == EXPR_PART)
        place = place->operands[0];
    return place->kind == EXPR_DEREFERENCE ? source_of(place->operands[0])
           : place->kind == EXPR_VARIABLE  ? place->variable
                                           : NULL;
}

bool points_into(const Expr *pointer, const Variable *variable)
{
    return source_of(pointer) == variable;
}

static void let_out(Exposure *exposure, const Expr *value, bool is_exposed)
{
    const Variable *source = value && value->type->kind == TYPE_POINTER ? source_of(value) : NULL;
    if (!source)
        return;
    family_of(exposure, source)->is_exposed |= is_exposed;
    if (source->type->kind != TYPE_POINTER || value->kind != EXPR_VARIABLE)
        map_put(&exposure->is_reachable, source, source);
}

static void note_copy(Exposure *exposure, const Variable *target, const Expr *value)
{
    value = without_conversions(value);
    const bool is_whole = (value->kind == EXPR_DECAY || value->kind == EXPR_ADDRESS) &&
                          value->operands[0]->kind == EXPR_VARIABLE;
    if (value->kind == EXPR_VARIABLE)
        list_append(&exposure->copies, arena_copy(&(Copy){target, value->variable}, sizeof(Copy)));
    else if (!is_whole)
        map_put(&exposure->is_shifted, target, target);
}

static void read_assignment(Exposure *exposure, const Variable *target, const Expr *value)
{
    if (value->type->kind != TYPE_POINTER)
        return;
    let_out(exposure, value, !target);
    if (!target)
        return;
    Family *family = family_of(exposure, target);
    const Expr *plain = without_conversions(value);
    if (source_of(value)) {
        unite(family, family_of(exposure, source_of(value)));
        note_copy(exposure, target, value);
    } else if (!is_allocation(exposure, plain) && (plain->kind != EXPR_INTEGER || plain->integer != 0)) {
        family->is_foreign = true;
    }
}

static void spread_shifts(Exposure *exposure)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Copy, copy, exposure->copies) {
            if (!map_get(&exposure->is_shifted, copy->source) || map_get(&exposure->is_shifted, copy->target))
                continue;
            map_put(&exposure->is_shifted, copy->target, copy);
            has_grown = true;
        }
    }
}

/* As strtol does with its first argument. */
static bool stores_end_pointer(const Expr *call)
{
    return has_listed_effects(call->function) && call->operand_count > 1 &&
           argument_use(call, 1) == USE_END_POINTER &&
           without_conversions(call->operands[1])->kind != EXPR_INTEGER;
}

static void read_call(Exposure *exposure, const Expr *call)
{
    const Function *function = call->function;
    const bool keeps_nothing = find_library_function(function) || has_known_effects(function);
    if (stores_end_pointer(call))
        let_out(exposure, call->operands[0], true);
    for (int i = 0; i < call->operand_count; i++) {
        const Expr *argument = call->operands[i];
        const Variable *source = argument->type->kind == TYPE_POINTER ? source_of(argument) : NULL;
        if (source && is_heap_function(function))
            list_append(&family_of(exposure, source)->frees, call);
        /* A pointer that a library function returns may be its argument. */
        if (!source || (keeps_nothing && (call->type->kind != TYPE_POINTER || is_heap_function(function) ||
                                          map_get(&exposure->is_statement, call))))
            continue;
        const bool is_followed = function->body && i < function->parameters.count;
        let_out(exposure, argument, !is_followed);
        if (is_followed)
            list_append(&family_of(exposure, source)->parameters, function->parameters.items[i]);
    }
}

static bool only_uses_address(const Expr *expr)
{
    const bool passes_it_on = source_of(expr) && expr->type->kind == TYPE_POINTER;
    return passes_it_on || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_DIFFERENCE ||
           expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY ||
           (expr->kind == EXPR_CONVERT && (expr->type->kind == TYPE_VOID || expr->type->kind == TYPE_BOOL));
}

static void expose(Exposure *exposure, const Variable *variable)
{
    family_of(exposure, variable)->is_exposed = true;
    map_put(&exposure->is_reachable, variable, variable);
}

/* A call that the IR cannot follow still shows its arguments. Anything else may use its operands at will. */
static void read_unsupported(Exposure *exposure, const Expr *unsupported)
{
    if (unsupported->construct == CONSTRUCT_CALL || unsupported->construct == CONSTRUCT_INDIRECT_CALL)
        return;
    const Nodes nodes = nodes_of_expr(unsupported);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE)
            expose(exposure, expr->variable);
}

/* What it returns is left to the caller. */
static void read_function(Exposure *exposure, const Function *function, bool is_called_back)
{
    FOR_EACH (const Variable, parameter, function->parameters)
        family_of(exposure, parameter)->is_foreign = true;
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements) {
        if (statement->kind == STMT_DECLARE && statement->value)
            read_assignment(exposure, statement->variable, statement->value);
        if (statement->kind == STMT_EXPRESSION)
            map_put(&exposure->is_statement, statement->value, statement);
    }
    FOR_EACH (const Expr, expr, nodes.expressions) {
        if (expr->kind == EXPR_VARIABLE && expr->variable->storage != STORAGE_AUTOMATIC)
            family_of(exposure, expr->variable)->is_exposed |= is_called_back;
        if (expr->kind == EXPR_UPDATE && expr->operands[0]->kind == EXPR_VARIABLE)
            map_put(&exposure->is_shifted, expr->operands[0]->variable, expr);
        if (expr->kind == EXPR_UNSUPPORTED)
            read_unsupported(exposure, expr);
        if (expr->kind == EXPR_ASSIGN)
            read_assignment(exposure,
                            expr->operands[0]->kind == EXPR_VARIABLE ? expr->operands[0]->variable : NULL,
                            expr->operands[1]);
        else if (expr->kind == EXPR_CALL)
            read_call(exposure, expr);
        else if (!only_uses_address(expr))
            for (int i = 0; i < expr->operand_count; i++)
                let_out(exposure, expr->operands[i], true);
    }
}

/* Of Expr. */
static List results_of(const Function *function)
{
    List results = {0};
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_RETURN && statement->value)
            list_append(&results, statement->value);
    return results;
}

static bool is_allocator(const Exposure *exposure, const Function *function)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_UNSUPPORTED)
            return false;
    Exposure alone = {.unit = exposure->unit, .is_allocator = exposure->is_allocator};
    read_function(&alone, function, false);
    spread_shifts(&alone);
    const List results = results_of(function);
    FOR_EACH (const Expr, result, results) {
        const Expr *plain = without_conversions(result);
        if (is_allocation(exposure, plain) || (plain->kind == EXPR_INTEGER && plain->integer == 0))
            continue;
        if (plain->kind != EXPR_VARIABLE || map_get(&alone.is_shifted, plain->variable))
            return false;
        const Family *family = family_of(&alone, plain->variable);
        if (family->is_exposed || family->is_foreign || family->has_global || family->has_stack ||
            family->parameters.count > 0 || family->frees.count > 0)
            return false;
    }
    return true;
}

static void add_callees(List *functions, const Stmt *statement)
{
    const Nodes nodes = nodes_of_stmt(statement);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL && expr->function->body)
            list_add_unique(functions, expr->function);
}

/* Those that unknown code may call, or that another thread may be running. */
static List functions_called_back(const Unit *unit)
{
    List reached = {0};
    List called = {0};
    FOR_EACH (const Function, function, unit->functions) {
        add_callees(&called, function->body);
        const Nodes nodes = nodes_of_stmt(function->body);
        FOR_EACH (const Stmt, statement, nodes.statements)
            if (statement->openmp)
                add_callees(&reached, statement);
    }
    /* The IR does not show attributes, so any function without parameters may be the destructor. */
    const bool has_destructor = strstr(unit->text, "destructor") != NULL;
    FOR_EACH (const Function, function, unit->functions) {
        const bool is_main = strcmp(function->name, "main") == 0;
        const bool may_be_destructor = has_destructor && function->parameters.count == 0;
        if (function->is_addressed ||
            (!is_main && (!function->is_static || may_be_destructor || !list_contains(&called, function))))
            list_add_unique(&reached, function);
    }
    FOR_EACH (const Function, function, reached)
        add_callees(&reached, function->body);
    return reached;
}

static void expose_through_parameters(Exposure *exposure)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Variable, variable, exposure->variables) {
            Family *family = family_of(exposure, variable);
            FOR_EACH (const Variable, parameter, family->parameters) {
                const Family *theirs = family_of(exposure, parameter);
                if (!family->is_exposed && theirs != family &&
                    (theirs->is_exposed || theirs->has_global || theirs->frees.count > 0))
                    has_grown = family->is_exposed = true;
            }
        }
    }
}

Exposure *find_exposure(const Unit *unit, const List *loops)
{
    Exposure *exposure = NEW(Exposure);
    exposure->unit = unit;
    const List called_back = functions_called_back(unit);
    FOR_EACH (const Function, function, unit->functions)
        if (function->result->kind == TYPE_POINTER && is_allocator(exposure, function))
            map_put(&exposure->is_allocator, function, function);
    FOR_EACH (const Function, function, unit->functions) {
        read_function(exposure, function, list_contains(&called_back, function));
        const List results = results_of(function);
        FOR_EACH (const Expr, result, results)
            let_out(exposure, result, true);
    }
    spread_shifts(exposure);
    expose_through_parameters(exposure);
    FOR_EACH (const Stmt, loop, *loops) {
        const Nodes nodes = nodes_of_stmt(loop);
        FOR_EACH (const Expr, expr, nodes.expressions)
            if (expr->kind == EXPR_VARIABLE)
                map_put(&exposure->is_reachable, expr->variable, expr);
    }
    return exposure;
}

bool may_be_on_device(const Exposure *exposure, const Variable *variable)
{
    if (is_scalar(variable->type) && !variable->is_addressed && variable->storage != STORAGE_EXTERNAL)
        return false;
    return variable->storage != STORAGE_AUTOMATIC ||
           (is_seen_on_device(exposure, variable) && !variable->is_register);
}

bool is_seen_on_device(const Exposure *exposure, const Variable *variable)
{
    return map_get(&exposure->is_reachable, variable) || variable->is_named_unseen;
}

static const Family *known_family(const Exposure *exposure, const Variable *variable)
{
    const Family *family = map_get(&exposure->families, variable);
    while (family && family->leader)
        family = family->leader;
    return family;
}

/* The end of the function's text that may have run when control gets to the offset. */
static int last_offset_before(const Function *function, int offset)
{
    FOR_EACH (const Stmt, statement, function->body->children)
        if (statement->span.begin <= offset && offset < statement->span.end)
            offset = statement->span.end;
    const Nodes nodes = nodes_of_stmt(function->body);
    FOR_EACH (const Stmt, statement, nodes.statements)
        if (statement->kind == STMT_LABEL && statement->span.begin < offset)
            return function->span.end;
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_CALL && strstr(expr->function->name, "setjmp"))
            return function->span.end;
    return offset;
}

/* A pointer that has been freed may by now point into something else. */
static bool may_dangle(const Family *family, const Function *function, int offset)
{
    FOR_EACH (const Expr, call, family->frees)
        if (call->span.begin < last_offset_before(function, offset) || call->span.begin >= function->span.end)
            return true;
    return false;
}

/* Of Expr: the code's nodes, and those of all that it calls in this unit. */
static List with_callees(const List *code)
{
    List all = list_copy(code);
    List callees = {0};
    FOR_EACH (const Expr, expr, all) {
        if (expr->kind != EXPR_CALL || !expr->function->body || !list_add_unique(&callees, expr->function))
            continue;
        const Nodes nodes = nodes_of_stmt(expr->function->body);
        list_extend(&all, &nodes.expressions);
    }
    return all;
}

static bool is_spared(const Exposure *exposure, const Family *family, const List *code)
{
    if (!family || family->is_exposed || family->is_foreign || family->has_stack)
        return false;
    FOR_EACH (const Expr, expr, *code) {
        if (expr->kind == EXPR_VARIABLE && known_family(exposure, expr->variable) == family)
            return false;
        const char *name = expr->kind == EXPR_CALL ? expr->function->name : "";
        if (strstr(name, "jmp") || strstr(name, "fork") || strstr(name, "context") ||
            strstr(name, "pthread_exit"))
            return false;
    }
    return true;
}

static bool is_hidden(const Variable *variable, const Function *function, const Nodes *nodes)
{
    List others = list_copy(&function->parameters);
    list_extend(&others, &function->unit->variables);
    FOR_EACH (const Stmt, statement, nodes->statements)
        if (statement->kind == STMT_DECLARE)
            list_append(&others, statement->variable);
    FOR_EACH (const Variable, other, others)
        if (other != variable && strcmp(other->name, variable->name) == 0)
            return true;
    return false;
}

/* The pointer variable that a statement sets, if that is all it does. */
static const Variable *pointer_set_by(const Stmt *statement)
{
    const Variable *variable =
        statement->kind == STMT_DECLARE && statement->value ? statement->variable : NULL;
    if (statement->kind == STMT_EXPRESSION && statement->value->kind == EXPR_ASSIGN &&
        statement->value->operands[0]->kind == EXPR_VARIABLE)
        variable = statement->value->operands[0]->variable;
    return variable && variable->type->kind == TYPE_POINTER ? variable : NULL;
}

/* Whether a jump from before the statement may lead to the offset. */
static bool may_be_bypassed(const Function *function, const Stmt *statement, int offset)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    bool has_jump = false;
    bool has_landing = false;
    FOR_EACH (const Stmt, other, nodes.statements) {
        has_jump |= (other->kind == STMT_GOTO || other->kind == STMT_UNSUPPORTED) &&
                    other->span.begin < statement->span.begin;
        has_landing |= other->kind == STMT_LABEL && other->span.begin >= statement->span.end &&
                       other->span.begin < last_offset_before(function, offset);
    }
    return has_jump && has_landing;
}

/* Of Variable: pointers that have surely been set when control gets to the offset. */
static List pointers_set_before(const Function *function, int offset)
{
    List pointers = {0};
    FOR_EACH (const Stmt, statement, function->body->children)
        if (statement->span.end <= offset && pointer_set_by(statement) &&
            !may_be_bypassed(function, statement, offset))
            list_add_unique(&pointers, pointer_set_by(statement));
    return pointers;
}

static bool is_in_scope(const Variable *variable, const Function *function, int offset)
{
    if (variable->storage != STORAGE_STATIC_LOCAL)
        return variable->storage == STORAGE_INTERNAL;
    FOR_EACH (const Stmt, statement, function->body->children)
        if (statement->span.begin < variable->declared_at && variable->declared_at < statement->span.end)
            return false;
    return variable->declared_at <= offset;
}

List spared_variables(const Exposure *exposure, const Function *function, int offset, const List *code)
{
    const Nodes nodes = nodes_of_stmt(function->body);
    List candidates = pointers_set_before(function, offset);
    FOR_EACH (const Expr, expr, nodes.expressions)
        if (expr->kind == EXPR_VARIABLE && expr->type->kind == TYPE_ARRAY && expr->type->size > 0 &&
            is_in_scope(expr->variable, function, offset))
            list_add_unique(&candidates, expr->variable);
    /* Those that only its helpers name. */
    FOR_EACH (const Variable, variable, function->unit->variables)
        if (variable->storage == STORAGE_INTERNAL && variable->type->kind == TYPE_ARRAY &&
            variable->type->size > 0 && !variable->is_const && is_seen_on_device(exposure, variable) &&
            variable->location.token < function->unit->text + function->span.begin)
            list_add_unique(&candidates, variable);

    const List reached = with_callees(code);
    List spared = {0};
    FOR_EACH (const Variable, variable, candidates) {
        const Family *family = known_family(exposure, variable);
        if (is_spared(exposure, family, &reached) && !map_get(&exposure->is_shifted, variable) &&
            !may_dangle(family, function, offset) && !is_hidden(variable, function, &nodes))
            list_append(&spared, variable);
    }
    return spared;
}
