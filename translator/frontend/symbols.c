/* One Variable or Function for all the declarations of a name, made when the name is first used. */
#include <string.h>

#include "frontend/lowering.h"
#include "ir/effects.h"
#include "ir/library.h"
#include "ir/walk.h"
#include "support/arena.h"
#include "support/intern.h"

enum {
    LONGEST_TABLE = 16 << 20 /* bytes of an initializer's text; a longer one is copied like any array */
};

Symbol *symbol_named(Lowering *lowering, const char *name)
{
    name = intern(name);
    Symbol *symbol = map_get(&lowering->symbols, name);
    if (!symbol) {
        symbol = NEW(Symbol);
        *symbol = (Symbol){.name = name, .definition = clang_getNullCursor()};
        map_put(&lowering->symbols, name, symbol);
    }
    return symbol;
}

Span initializer_span(const Lowering *lowering, CXCursor declaration)
{
    const Outline *outline = &lowering->outline;
    const int end = find_punctuation(outline, offset_of(declaration), "=,;");
    if (outline->code[end] != '=')
        return (Span){end, end};
    return trimmed(outline, (Span){end + 1, find_punctuation(outline, end + 1, ",;")});
}

void index_symbols(Lowering *lowering)
{
    lowering->symbols = (Map){0};
    for (int i = 0; i < lowering->top_level.count; i++) {
        const CXCursor cursor = lowering->top_level.items[i];
        if (cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_FunctionDecl &&
            cursor.kind != CXCursor_TypedefDecl)
            continue;
        Symbol *symbol = symbol_named(lowering, name_of(cursor));
        append_cursor(&symbol->declarations, cursor);
        if (cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor))
            symbol->definition = cursor;
        if (cursor.kind == CXCursor_VarDecl)
            assume_addressed(lowering, initializer_span(lowering, cursor));
    }
}

bool has_type_of_its_own(const Lowering *lowering, CXCursor declaration)
{
    const Span head = {span_of(declaration).begin, offset_of(declaration)};
    return !is_array_type(canonical_type_of(declaration)) &&
           !span_has_word(&lowering->outline, head, "__auto_type auto");
}

bool has_attribute(const Lowering *lowering, CXCursor declaration, const char *spellings)
{
    const Cursors children = clang_Cursor_hasAttrs(declaration) ? children_of(declaration) : (Cursors){0};
    for (int i = 0; i < children.count; i++)
        if (clang_isAttribute(children.items[i].kind) &&
            span_has_word(&lowering->outline, span_of(children.items[i]), spellings))
            return true;
    return false;
}

/* Whether the link may put another definition in its place. */
static bool is_weak(const Lowering *lowering, const Symbol *symbol)
{
    for (int i = 0; i < symbol->declarations.count; i++)
        if (has_attribute(lowering, symbol->declarations.items[i], "weak __weak__"))
            return true;
    const char *line = format("#pragma weak %s\n", symbol->name);
    FOR_EACH (const Pragma, pragma, lowering->outline.pragmas)
        if (strncmp(lowering->outline.text + pragma->line.begin, line, strlen(line)) == 0)
            return true;
    return false;
}

static bool is_replaceable(const Lowering *lowering, const Symbol *symbol)
{
    for (int i = 0; i < symbol->declarations.count; i++) {
        const CXCursor declaration = symbol->declarations.items[i];
        if (strcmp(take_string(clang_Cursor_getMangling(declaration)), symbol->name) != 0 ||
            has_attribute(lowering, declaration, "target_clones __target_clones__"))
            return true;
    }
    return symbol->is_weak;
}

static Variable *describe_variable(Lowering *lowering, CXCursor declaration)
{
    const CXType type = canonical_type_of(declaration);
    Variable *variable = new_variable(name_of(declaration), NULL);
    variable->location = location_at(&lowering->outline, offset_of(declaration));
    variable->unit = lowering->unit;
    variable->is_register = clang_Cursor_getStorageClass(declaration) == CX_SC_Register;
    variable->is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None;
    const bool is_parameter = declaration.kind == CXCursor_ParmDecl;
    variable->type = is_parameter ? lower_value_type(lowering, type) : lower_type(lowering, type);
    if (is_parameter && is_array_type(type)) {
        /* The pointer's own qualifiers stand in the first brackets. */
        const Outline *outline = &lowering->outline;
        const Span next = group_at(outline, token_at(outline, offset_of(declaration)).end);
        const Span brackets = outline->code[next.begin] == '[' ? next : (Span){0};
        variable->is_restrict = span_has_word(outline, brackets, "restrict __restrict __restrict__");
        variable->is_volatile = span_has_word(outline, brackets, "volatile __volatile__");
    } else {
        variable->is_const = clang_isConstQualifiedType(type);
        variable->is_volatile = is_volatile_type(type);
        variable->is_restrict = variable->type->kind == TYPE_POINTER && clang_isRestrictQualifiedType(type);
    }
    return variable;
}

static bool holds_only_numbers(const Expr *value)
{
    const Nodes nodes = nodes_of_expr(value);
    FOR_EACH (const Expr, node, nodes.expressions) {
        const bool is_arithmetic_step =
            node->kind == EXPR_CONVERT || node->kind == EXPR_UNARY || node->kind == EXPR_BINARY;
        if (!is_literal_number(node) && !is_arithmetic_step && node->kind != EXPR_AGGREGATE &&
            node->kind != EXPR_STRING)
            return false;
    }
    return true;
}

void set_constant_initializer(Lowering *lowering, Variable *variable, CXCursor declaration)
{
    const Span span = initializer_span(lowering, declaration);
    if (!variable->is_const || variable->is_volatile || contains_pointer(variable->type) ||
        span.begin == span.end || span.end - span.begin > LONGEST_TABLE)
        return;
    Expr *value =
        lower_whole(lowering, clang_Cursor_getVarDeclInitializer(declaration), span, variable->type);
    if (value->type == variable->type && holds_only_numbers(value))
        variable->initializer = value;
}

/* The last at file scope, which has all that the earlier ones say about the type. */
static CXCursor fullest_declaration(const Symbol *symbol, CXCursor seen)
{
    const Cursors *all = &symbol->declarations;
    return all->count > 0 && all->items[all->count - 1].kind == seen.kind ? all->items[all->count - 1] : seen;
}

static Variable *global_variable(Lowering *lowering, CXCursor declaration)
{
    Symbol *symbol = symbol_named(lowering, name_of(declaration));
    if (symbol->variable)
        return symbol->variable;
    Variable *variable = describe_variable(lowering, fullest_declaration(symbol, declaration));
    variable->storage =
        clang_getCursorLinkage(declaration) == CXLinkage_Internal ? STORAGE_INTERNAL : STORAGE_EXTERNAL;
    symbol->variable = variable;
    list_append(&lowering->used, symbol);
    list_append(&lowering->unit->variables, variable);
    for (int i = 0; i < symbol->declarations.count; i++) {
        const CXCursor each = symbol->declarations.items[i];
        const bool has_value = !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(each));
        variable->is_defined |= has_value || clang_Cursor_getStorageClass(each) != CX_SC_Extern;
        if (has_value && !is_weak(lowering, symbol))
            set_constant_initializer(lowering, variable, each);
    }
    return variable;
}

Variable *variable_for(Lowering *lowering, CXCursor declaration)
{
    if (clang_getCursorLinkage(declaration) > CXLinkage_NoLinkage)
        return global_variable(lowering, declaration);
    return map_get(&lowering->locals, lowering->outline.code + offset_of(declaration));
}

Variable *visible_variable(Lowering *lowering, const char *name)
{
    for (int i = lowering->scope.visible.count - 1; i >= 0; i--) {
        Variable *variable = lowering->scope.visible.items[i];
        if (strcmp(variable->name, name) == 0)
            return variable;
    }
    const Cursors *declarations = &symbol_named(lowering, name)->declarations;
    const bool is_variable = declarations->count > 0 && declarations->items[0].kind == CXCursor_VarDecl;
    return is_variable ? global_variable(lowering, declarations->items[0]) : NULL;
}

Variable *new_local(Lowering *lowering, CXCursor declaration)
{
    Variable *variable = describe_variable(lowering, declaration);
    map_put(&lowering->locals, lowering->outline.code + offset_of(declaration), variable);
    return variable;
}

static void add_parameters(Lowering *lowering, Function *function, CXCursor declaration, bool is_definition)
{
    const CXType type = canonical_type_of(declaration);
    const int count = is_definition ? clang_Cursor_getNumArguments(declaration) : clang_getNumArgTypes(type);
    for (int i = 0; i < count; i++) {
        Variable *parameter =
            is_definition ? new_local(lowering, clang_Cursor_getArgument(declaration, (unsigned)i))
                          : new_variable("", lower_value_type(lowering, clang_getArgType(type, (unsigned)i)));
        if (!*parameter->name)
            parameter->name = format("parameter%d", i + 1);
        list_append(&function->parameters, parameter);
    }
    function->is_variadic =
        type.kind == CXType_FunctionProto ? clang_isFunctionTypeVariadic(type) : !is_definition;
}

/* libclang makes up a prototype for each function of the C library that the text names. */
static bool is_built_in(const Lowering *lowering, CXCursor declaration)
{
    const CXCursor first = clang_getCanonicalCursor(declaration);
    const bool is_made_up = same_span(span_of(first), token_at(&lowering->outline, offset_of(first)));
    return is_made_up && canonical_type_of(first).kind == CXType_FunctionProto;
}

/* The headers, of the C library and of gcc, that declare the functions whose meaning gpcc knows. */
static bool is_standard_header(const char *path)
{
    static const char names[] =
        " assert.h complex.h cmathcalls.h ctype.h errno.h inttypes.h malloc.h math.h mathcalls.h mpi.h "
        "mpi_proto.h omp.h resource.h stat.h stdio.h stdlib.h string.h strings.h time.h times.h unistd.h ";
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && strstr(names, format(" %s ", slash + 1));
}

/* Behind -isystem, another library may have a 'parity', a 'times' or a 'y1' of its own. */
static bool is_namesake(const Lowering *lowering, const Symbol *symbol, CXCursor declaration)
{
    for (int i = -1; i < symbol->declarations.count; i++) {
        const CXCursor each = i < 0 ? declaration : symbol->declarations.items[i];
        if (is_standard_header(location_at(&lowering->outline, offset_of(each)).file))
            return false;
    }
    return is_library_name(symbol->name);
}

/* A system header's definitions stand in for library functions, unless they are static. */
static bool has_wanted_body(const Lowering *lowering, const Symbol *symbol)
{
    if (clang_Cursor_isNull(symbol->definition))
        return false;
    return !is_in_system_header(&lowering->outline, offset_of(symbol->definition)) ||
           is_namesake(lowering, symbol, symbol->definition) ||
           (clang_getCursorLinkage(symbol->definition) == CXLinkage_Internal &&
            !library_function_named(symbol->name));
}

/* mpicc names MPI's headers with -I, so gcc does not count them as the system's. */
static bool is_from_mpi(const Function *function)
{
    const char *file = function->location.file;
    const char *slash = file ? strrchr(file, '/') : NULL;
    return slash && (strcmp(slash, "/mpi.h") == 0 || strcmp(slash, "/mpi_proto.h") == 0);
}

Symbol *function_symbol(Lowering *lowering, CXCursor declaration)
{
    Symbol *symbol = symbol_named(lowering, name_of(declaration));
    if (symbol->function)
        return symbol;
    const bool has_body = has_wanted_body(lowering, symbol);
    const int first = offset_of(symbol->declarations.count > 0 ? symbol->declarations.items[0] : declaration);
    declaration = has_body ? symbol->definition : fullest_declaration(symbol, declaration);
    Function *function =
        new_function(symbol->name, lower_type(lowering, clang_getCursorResultType(declaration)));
    function->location = location_at(&lowering->outline, has_body ? offset_of(declaration) : first);
    function->unit = lowering->unit;
    function->is_static = clang_getCursorLinkage(declaration) == CXLinkage_Internal;
    function->is_inline = clang_Cursor_isFunctionInlined(declaration);
    /* The user's own declarations count as the system's behind -isystem, or CMake's precompiled header. */
    function->is_system =
        (is_in_system_header(&lowering->outline, has_body ? offset_of(declaration) : first) &&
         !is_namesake(lowering, symbol, declaration)) ||
        strncmp(symbol->name, "__builtin_", strlen("__builtin_")) == 0 ||
        strcmp(symbol->name, "gpcc_out_of_memory") == 0 ||
        (!has_body && (is_built_in(lowering, declaration) || is_from_mpi(function)));
    add_parameters(lowering, function, declaration, has_body);
    symbol->function = function;
    symbol->is_weak = has_body && is_weak(lowering, symbol);
    function->is_replaceable = !function->is_system && is_replaceable(lowering, symbol);
    list_append(&lowering->used, symbol);
    if (has_body)
        list_append(&lowering->pending, symbol);
    return symbol;
}

Variable *stand_in_for(Lowering *lowering, Symbol *symbol)
{
    if (!symbol->variable) {
        symbol->variable = new_variable(symbol->name, integer_type(1, false));
        symbol->variable->storage = symbol->function->is_static ? STORAGE_INTERNAL : STORAGE_EXTERNAL;
        symbol->variable->unit = lowering->unit;
        symbol->variable->function = symbol->function;
        list_append(&lowering->unit->variables, symbol->variable);
    }
    return symbol->variable;
}

/* A table of functions names them where the IR does not show it. */
static void add_tabled_functions(Lowering *lowering)
{
    for (int i = 0; i < lowering->top_level.count; i++) {
        const CXCursor cursor = lowering->top_level.items[i];
        if (cursor.kind != CXCursor_FunctionDecl)
            continue;
        Symbol *symbol = symbol_named(lowering, name_of(cursor));
        if (!symbol->is_addressed ||
            (!symbol->function && is_in_system_header(&lowering->outline, offset_of(cursor))))
            continue;
        const Function *function = function_symbol(lowering, cursor)->function;
        if (function->body ? !function->is_inline && !symbol->is_weak : is_in_another_file(function))
            (void)stand_in_for(lowering, symbol);
    }
}

void finish_symbols(Lowering *lowering)
{
    add_tabled_functions(lowering);
    FOR_EACH (Variable, variable, lowering->unit->variables)
        variable->number = variable_index;
    FOR_EACH (Symbol, symbol, lowering->used) {
        if (symbol->variable) {
            symbol->variable->is_addressed |= symbol->is_addressed;
            symbol->variable->is_named_unseen |= symbol->is_addressed;
            symbol->variable->is_thread_local |= symbol->is_thread_private;
        }
        if (symbol->function) {
            symbol->function->is_addressed = symbol->is_addressed;
            symbol->function->is_routine = symbol->is_routine;
            symbol->function->is_system &= !symbol->is_routine;
        }
    }
}
