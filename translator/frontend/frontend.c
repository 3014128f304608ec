/* The front end's steps, in order. */
#include "frontend/frontend.h"

#include <stdlib.h>

#include "frontend/lowering.h"
#include "support/arena.h"

static int compare_functions(const void *left, const void *right)
{
    return (*(Function *const *)left)->span.begin - (*(Function *const *)right)->span.begin;
}

static void lower_functions(Lowering *lowering)
{
    for (int i = 0; i < lowering->top_level.count; i++) {
        const CXCursor cursor = lowering->top_level.items[i];
        if (cursor.kind != CXCursor_FunctionDecl)
            continue;
        attach_routine(lowering, cursor);
        if (clang_isCursorDefinition(cursor) && !is_in_system_header(&lowering->outline, offset_of(cursor)))
            function_symbol(lowering, cursor);
    }
    /* A system header's static functions join the list when something names them. */
    List *functions = &lowering->unit->functions;
    FOR_EACH (const Symbol, symbol, lowering->pending) {
        lower_function(lowering, symbol);
        list_append(functions, symbol->function);
    }
    if (functions->count > 0)
        qsort(functions->items, (size_t)functions->count, sizeof *functions->items, compare_functions);
}

Unit *parse_unit(const Source *source)
{
    Unit *unit = NEW(Unit);
    *unit = (Unit){
        .path = source->path,
        .identifier = format("%016lx", hash_text(source->text, source->length)),
        .text = source->text,
        .length = source->length,
        .language_flags = source->language_flags,
    };
    Lowering *lowering = NEW(Lowering);
    lowering->unit = unit;
    if (!scan_outline(source, &lowering->outline))
        return unit;
    read_pragmas(lowering);
    if (parse_text(lowering, source)) {
        distrust_damaged_declarations(lowering);
        note_foreign_pragmas(lowering);
        lower_functions(lowering);
        finish_symbols(lowering);
        finish_pragmas(lowering);
        find_device_functions(lowering);
    }
    dispose_parse(lowering);
    return unit;
}

Unit *parse_again(const Unit *unit, const char *text, size_t length)
{
    const Source source = {
        .path = unit->path, .text = text, .length = length, .language_flags = unit->language_flags};
    Unit *again = parse_unit(arena_copy(&source, sizeof source));
    again->identifier = unit->identifier;
    again->may_reassociate = unit->may_reassociate;
    again->may_fuse = unit->may_fuse;
    again->may_ignore_errno = unit->may_ignore_errno;
    again->complex_rules = unit->complex_rules;
    return again;
}
