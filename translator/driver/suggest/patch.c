#include "driver/suggest/patch.h"

#include <stdlib.h>
#include <string.h>

#include "driver/files.h"
#include "driver/lines.h"
#include "driver/words.h"
#include "support/arena.h"

enum {
    CONTEXT = 3 /* lines on each side of a change */
};

/* Of Line. Each keeps its carriage return, if it has one. */
static List lines_of(const char *path)
{
    const Text text = read_file(path);
    List lines = {0};
    for (Line line = {0}; next_line(&text, &line);)
        list_append(&lines, arena_copy(&line, sizeof line));
    return lines;
}

static bool starts_preprocessed_line(Location location)
{
    const char *at = location.token;
    while (at[-1] == ' ' || at[-1] == '\t')
        at--;
    return at[-1] == '\n';
}

/* The line may start with a macro that gives the loop, but not with the end of a comment or of another line.
 */
bool can_mark(Place place, Location location)
{
    if (!location.token || !starts_preprocessed_line(location) || !is_ordinary_file(place.path))
        return false;
    const List lines = lines_of(place.path);
    if (place.line < 2 || place.line > lines.count)
        return false;
    const char *text = line_string(*(const Line *)list_at(&lines, place.line - 1));
    const char *above = line_string(*(const Line *)list_at(&lines, place.line - 2));
    const char *opening = strstr(text, "/*"), *closing = strstr(text, "*/");
    const bool ends_comment = closing && (!opening || closing < opening);
    return starts_identifier(*skip_blanks(text)) && !ends_comment && !ends_with(above, "\\") &&
           !ends_with(above, "\\\r");
}

const char *common_folder(const char *folder, const List *places)
{
    char *common = format("%s%s", folder, ends_with(folder, "/") ? "" : "/");
    FOR_EACH (const Place, place, *places)
        while (!starts_with(place->path, common)) {
            common[strlen(common) - 1] = '\0';
            strrchr(common, '/')[1] = '\0';
        }
    return common;
}

/* As git writes it. Without the tab, patch would end the name at its first space. */
static const char *file_name(const char *side, const char *path)
{
    const char *name = format("%s/%s", side, path);
    if (strpbrk(name, "\"\\\t\n\r") || ends_with(name, " "))
        return quote_string(name);
    return strchr(name, ' ') ? format("%s\t", name) : name;
}

/* The places are in order, and 'added' lines have been put into the file above them. */
static void write_hunk(Text *patch, const List *lines, const List *places, int added)
{
    const Place *first = list_at(places, 0), *last = list_last(places);
    const int begin = first->line > CONTEXT ? first->line - CONTEXT : 1;
    const int end = last->line + CONTEXT <= lines->count ? last->line + CONTEXT : lines->count + 1;
    text_line(patch, "@@ -%d,%d +%d,%d @@", begin, end - begin, begin + added, end - begin + places->count);
    for (int number = begin, next = 0; number < end; number++) {
        const Line *line = list_at(lines, number - 1);
        if (next < places->count && ((const Place *)list_at(places, next))->line == number) {
            const char *above = line_string(*(const Line *)list_at(lines, number - 2));
            text_line(patch, "+#pragma gp offload%s", ends_with(above, "\r") ? "\r" : "");
            next++;
        }
        text_print(patch, " ");
        append_line(patch, *line);
        if (*line->end != '\n')
            text_line(patch, "\\ No newline at end of file");
    }
}

int compare_places(Place one, Place other)
{
    return one.path != other.path ? strcmp(one.path, other.path) : one.line - other.line;
}

static int compare_items(const void *left, const void *right)
{
    return compare_places(**(const Place *const *)left, **(const Place *const *)right);
}

Text write_patch(const char *folder, const List *places)
{
    const List sorted = list_copy(places);
    if (sorted.count > 0)
        qsort((void *)sorted.items, (size_t)sorted.count, sizeof *sorted.items, compare_items);
    Text patch = {0};
    List lines = {0}, hunk = {0};
    const char *path = NULL;
    int added = 0;
    FOR_EACH (const Place, place, sorted) {
        if (place->path != path) {
            path = place->path;
            lines = lines_of(path);
            added = 0;
            text_line(&patch, "--- %s", file_name("a", path + strlen(folder)));
            text_line(&patch, "+++ %s", file_name("b", path + strlen(folder)));
        }
        list_append(&hunk, place);
        const Place *next = place_index + 1 < sorted.count ? list_at(&sorted, place_index + 1) : NULL;
        if (next && next->path == path && next->line - place->line <= 2 * CONTEXT)
            continue;
        write_hunk(&patch, &lines, &hunk, added);
        added += hunk.count;
        hunk = (List){0};
    }
    return patch;
}
