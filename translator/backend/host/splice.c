#include "backend/host/splice.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"

typedef enum {
    EDIT_CLOSE,
    EDIT_OPEN,
    EDIT_REPLACE,
} EditKind;

typedef struct {
    Span span;
    EditKind kind;
    int serial;
    const char *text;
} Edit;

/* Where the compiler believes itself to be. */
typedef struct {
    int offset;
    long line;
    const char *file; /* quoted, with the flag of a system header if any */
} Position;

static void add_edit(Splice *splice, Span span, EditKind kind, const char *text)
{
    const Edit edit = {span, kind, splice->edits.count, text};
    list_append(&splice->edits, arena_copy(&edit, sizeof edit));
}

void open_at(Splice *splice, int offset, const char *text)
{
    add_edit(splice, (Span){offset, offset}, EDIT_OPEN, text);
}

void close_at(Splice *splice, int offset, const char *text)
{
    add_edit(splice, (Span){offset, offset}, EDIT_CLOSE, text);
}

void replace_span(Splice *splice, Span span, const char *text)
{
    add_edit(splice, span, EDIT_REPLACE, text);
}

static int compare_edits(const void *left, const void *right)
{
    const Edit *first = *(const Edit *const *)left;
    const Edit *second = *(const Edit *const *)right;
    if (first->span.begin != second->span.begin)
        return first->span.begin - second->span.begin;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : first->serial - second->serial;
}

static void read_marker(const char *line, Position *position)
{
    char *rest = NULL;
    position->line = strtol(line + strlen("# "), &rest, 10) - 1;
    const char *end = rest + strcspn(rest, "\n");
    const char *quote = end;
    while (quote > rest && *quote != '"')
        quote--;
    const bool is_system = memchr(quote, '3', (size_t)(end - quote)) != NULL;
    position->file = format("%.*s%s", (int)(quote + 1 - rest), rest, is_system ? " 3" : "");
}

static void advance(const char *text, Position *position, int offset)
{
    for (; position->offset < offset; position->offset++) {
        const char *at = text + position->offset;
        const bool starts_line = position->offset == 0 || at[-1] == '\n';
        if (starts_line && at[0] == '#' && at[1] == ' ' && isdigit((unsigned char)at[2]))
            read_marker(at, position);
        position->line += *at == '\n';
    }
}

const char *indentation_at(const Unit *unit, int offset)
{
    while (offset > 0 && unit->text[offset - 1] != '\n')
        offset--;
    return copy_string(unit->text + offset, strspn(unit->text + offset, " \t"));
}

/* gcc takes the name of the file and of its folder from the markers that start it. */
static int end_of_first_markers(const char *text)
{
    const char *at = text;
    for (int i = 0; i < 2 && at[0] == '#' && at[1] == ' ' && strchr(at, '\n'); i++)
        at = strchr(at, '\n') + 1;
    return (int)(at - text);
}

/* Debuggers and gcov must not take the lines of inserted text for the user's lines that follow. */
static void insert_text(Text *output, const char *text, Position position)
{
    const bool has_own_markers = text[0] == '#';
    for (const char *end = strchr(text, '\n'); end && !has_own_markers; end = strchr(text, '\n')) {
        text_print(output, "%.*s\n# %ld%s\n", (int)(end - text), text, position.line, position.file);
        text = end + 1;
    }
    text_print(output, "%s", text);
}

const char *spliced_text(const Splice *splice, const char *preamble)
{
    const Unit *unit = splice->unit;
    Splice all = {unit, list_copy(&splice->edits)};
    close_at(&all, end_of_first_markers(unit->text), format("# 1 \"<gpcc>\"\n%s", preamble));
    qsort((void *)all.edits.items, (size_t)all.edits.count, sizeof(void *), compare_edits);

    Text output = {0};
    Position position = {0, 1, format(" %s", quote_string(unit->path))};
    FOR_EACH (const Edit, edit, all.edits) {
        if (edit->span.begin < position.offset)
            continue;
        text_append(&output, unit->text + position.offset, (size_t)(edit->span.begin - position.offset));
        advance(unit->text, &position, edit->span.end);
        insert_text(&output, edit->text, position);
        /* A directive must start its line. */
        const bool is_before_directive =
            edit->text[0] && unit->text[edit->span.end + strspn(unit->text + edit->span.end, " \t")] == '#';
        if (strchr(edit->text, '\n') || is_before_directive)
            text_print(&output, "\n# %ld%s\n", position.line, position.file);
    }
    text_append(&output, unit->text + position.offset, unit->length - (size_t)position.offset);
    text_print(&output, "\n# 1 \"<gpcc>\"\n");
    return text_string(&output);
}
