#include "ir/foreign.h"

#include <string.h>

#include "support/arena.h"

List foreign_pragmas_of(const Unit *unit, const Stmt *statement)
{
    const List *pragmas = map_get(&unit->foreign_pragmas, statement);
    return pragmas ? *pragmas : (List){0};
}

static bool is_among(const ForeignWord *word, const char *names)
{
    return strstr(format(" %s ", names), format(" %s ", word->name)) != NULL;
}

const ForeignWord *find_foreign_word(const ForeignPragma *pragma, const char *names)
{
    FOR_EACH (const ForeignWord, word, pragma->words)
        if (is_among(word, names))
            return word;
    return NULL;
}

bool starts_with_word(const ForeignPragma *pragma, const char *names)
{
    return is_among(pragma->words.items[0], names);
}

const ForeignWord *find_active_word(const Unit *unit, const Stmt *statement, const char *names)
{
    const List pragmas = foreign_pragmas_of(unit, statement);
    FOR_EACH (const ForeignPragma, pragma, pragmas)
        if (pragma->is_active && find_foreign_word(pragma, names))
            return find_foreign_word(pragma, names);
    return NULL;
}

List variables_in_clauses(const Unit *unit, const Stmt *statement, const char *names)
{
    const List pragmas = foreign_pragmas_of(unit, statement);
    List variables = {0};
    FOR_EACH (const ForeignPragma, pragma, pragmas)
        FOR_EACH (const ForeignWord, word, pragma->words)
            if (pragma->is_active && is_among(word, names))
                list_extend(&variables, &word->variables);
    return variables;
}

OpenMP *summarise_pragmas(const List *pragmas)
{
    OpenMP *summary = NULL;
    List names = {0};
    FOR_EACH (const ForeignPragma, pragma, *pragmas) {
        if (!pragma->is_active)
            continue;
        if (!summary) {
            summary = NEW(OpenMP);
            summary->is_worksharing = !pragma->is_openacc && starts_with_word(pragma, "for loop");
            summary->only_waits = true;
            list_append(&names, pragma->is_openacc ? "acc" : "omp");
        }
        FOR_EACH (const ForeignWord, word, pragma->words)
            summary->only_waits &= is_among(word, "barrier single master masked nowait");
        /* Under -fgp-marks, gcc's own offloading is off, so 'target' leaves the data where it is. */
        summary->needs_openmp |=
            find_foreign_word(pragma, pragma->is_mark ? "ordered" : "ordered target") != NULL;
        FOR_EACH (const ForeignWord, word, pragma->words)
            if (!*word->argument)
                list_append(&names, word->name);
    }
    if (summary)
        summary->name = join(&names, " ");
    return summary;
}

void respell_pragma(Unit *unit, Span span, const char *text)
{
    const Respelling respelling = {span, text};
    list_append(&unit->respellings, arena_copy(&respelling, sizeof respelling));
}

void drop_pragma(Unit *unit, Stmt *statement, ForeignPragma *pragma)
{
    respell_pragma(unit, pragma->line, "");
    pragma->is_active = false;
    const List pragmas = foreign_pragmas_of(unit, statement);
    statement->openmp = summarise_pragmas(&pragmas);
}
