#include "ir/linkage.h"

#include <string.h>

#include "ir/walk.h"
#include "support/arena.h"

enum {
    IS_MARKED = 1,
    SEES_ALL_LOOPS = 2,
    SHARES_MEMORY = 4,
    HAS_READING_HANDLER = 8
};

unsigned facts_of(const Linkage *linkage, const Function *function)
{
    const unsigned *facts = map_get(&linkage->facts, function);
    return facts ? *facts : 0;
}

void add_facts(Linkage *linkage, const Function *function, unsigned facts)
{
    facts |= facts_of(linkage, function);
    map_put(&linkage->facts, function, arena_copy(&facts, sizeof facts));
}

Linkage linkage_for_new_text(const Linkage *linkage, const Unit *unit, const Unit *again)
{
    Linkage result = *linkage;
    result.program = (List){0};
    result.facts = (Map){0};
    FOR_EACH (const Unit, other, linkage->program)
        list_append(&result.program, other == unit ? again : other);
    const List known = functions_named_in(unit), functions = functions_named_in(again);
    FOR_EACH (const Function, old, known)
        for (int i = 0; i < functions.count && facts_of(linkage, old) != 0; i++)
            if (strcmp(old->name, ((const Function *)functions.items[i])->name) == 0)
                add_facts(&result, functions.items[i], facts_of(linkage, old));
    return result;
}

/* A character for the unit, and one for each function that it names: '0' plus the bits. */
const char *encode_linkage(const Linkage *linkage, const Unit *unit)
{
    Text word = {0};
    text_print(&word, "%c",
               '0' + linkage->is_marked * IS_MARKED + linkage->sees_all_loops * SEES_ALL_LOOPS +
                   linkage->shares_memory * SHARES_MEMORY +
                   linkage->has_reading_handler * HAS_READING_HANDLER);
    const List functions = functions_named_in(unit);
    FOR_EACH (const Function, function, functions)
        text_print(&word, "%c", '0' + (int)facts_of(linkage, function));
    return text_string(&word);
}

Linkage decode_linkage(const char *word, const Unit *unit)
{
    const List functions = functions_named_in(unit);
    if (strlen(word) != (size_t)functions.count + 1)
        internal_error((Location){.file = unit->path}, "the link's plan does not fit this file");
    const int bits = word[0] - '0';
    Linkage linkage = {.is_linking = true,
                       .is_marked = bits & IS_MARKED,
                       .sees_all_loops = bits & SEES_ALL_LOOPS,
                       .shares_memory = bits & SHARES_MEMORY,
                       .has_reading_handler = bits & HAS_READING_HANDLER};
    FOR_EACH (const Function, function, functions)
        add_facts(&linkage, function, (unsigned)(word[function_index + 1] - '0'));
    return linkage;
}
