/* From offsets to the files and lines that gcc's line markers name. */
#include <stdlib.h>
#include <string.h>

#include "frontend/outline.h"
#include "support/arena.h"
#include "support/intern.h"

typedef struct {
    int index; /* among the text's lines, of the first that it describes */
    int line;
    const char *file;
    bool is_system;
} LineMarker;

void index_lines(Outline *outline, const char *path)
{
    int count = 1;
    for (int at = 0; at < outline->length; at++)
        count += outline->text[at] == '\n';
    outline->line_starts = NEW_ARRAY(int, count);
    outline->line_count = 1;
    for (int at = 0; at < outline->length; at++)
        if (outline->text[at] == '\n')
            outline->line_starts[outline->line_count++] = at + 1;
    const LineMarker first = {.line = 1, .file = path};
    list_append(&outline->markers, arena_copy(&first, sizeof first));
}

static int line_index(const Outline *outline, int offset)
{
    int low = 0;
    for (int high = outline->line_count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        if (outline->line_starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static const LineMarker *marker_for(const Outline *outline, int index)
{
    int low = 0;
    for (int high = outline->markers.count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        const LineMarker *marker = outline->markers.items[middle];
        if (marker->index <= index)
            low = middle;
        else
            high = middle;
    }
    return outline->markers.items[low];
}

/* Returns the end of the quoted name that starts at 'at'. */
static const char *read_file_name(const char *at, Text *name)
{
    for (at++; *at && *at != '\n' && *at != '"'; at++) {
        const bool is_escape = at[0] == '\\' && at[1] && at[1] != '\n';
        at += is_escape;
        text_append(name, is_escape && *at == 'n' ? "\n" : at, 1);
    }
    return at + (*at == '"');
}

/* The flag 3 also marks a system macro's tokens in the user's file, so it counts only on entry. */
static bool is_system_file(const Outline *outline, const char *file, const char *flags)
{
    if (strncmp(flags, " 1", 2) == 0)
        return strncmp(flags, " 1 3", 4) == 0;
    for (int i = outline->markers.count - 1; i >= 0; i--) {
        const LineMarker *earlier = outline->markers.items[i];
        if (earlier->file == file)
            return earlier->is_system;
    }
    return false;
}

void add_line_marker(Outline *outline, int at)
{
    LineMarker *marker = arena_copy(list_last(&outline->markers), sizeof *marker);
    char *rest = NULL;
    marker->index = line_index(outline, at) + 1;
    marker->line = (int)strtol(outline->text + at, &rest, 10);
    rest += strspn(rest, " \t");
    if (*rest == '"') {
        Text name = {0};
        const char *flags = read_file_name(rest, &name);
        marker->file = intern(text_string(&name));
        marker->is_system = is_system_file(outline, marker->file, flags);
    }
    list_append(&outline->markers, marker);
}

Location location_at(const Outline *outline, int offset)
{
    const int index = line_index(outline, offset);
    const LineMarker *marker = marker_for(outline, index);
    return (Location){
        .file = marker->file,
        .line = (int)((long)marker->line + index - marker->index),
        .column = offset - outline->line_starts[index] + 1,
        .token = outline->text + offset,
    };
}

bool is_in_system_header(const Outline *outline, int offset)
{
    return marker_for(outline, line_index(outline, offset))->is_system;
}
