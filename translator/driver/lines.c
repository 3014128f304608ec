#include "driver/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool next_line(const Text *text, Line *line)
{
    const char *end = text_string(text) + text->length;
    line->begin = line->begin ? line->end + 1 : text_string(text);
    if (line->begin >= end)
        return false;
    const char *newline = memchr(line->begin, '\n', (size_t)(end - line->begin));
    line->end = newline ? newline : end;
    return true;
}

char *line_string(Line line)
{
    return copy_string(line.begin, (size_t)(line.end - line.begin));
}

void append_line(Text *text, Line line)
{
    text_append(text, line.begin, (size_t)(line.end - line.begin));
    text_append(text, "\n", 1);
}

static bool is_identifier_character(char character)
{
    return starts_identifier(character) || isdigit((unsigned char)character);
}

const char *after_word(const char *cursor, const char *word)
{
    if (!cursor)
        return NULL;
    cursor = skip_blanks(cursor);
    const size_t length = strlen(word);
    return strncmp(cursor, word, length) == 0 && !is_identifier_character(cursor[length]) ? cursor + length
                                                                                          : NULL;
}

const char *after_directive(Line line, const char *name)
{
    const char *first = skip_blanks(line.begin);
    return *first == '#' ? after_word(first + 1, name) : NULL;
}

const char *literal_end(const char *cursor)
{
    const char quotation_mark = *cursor++;
    while (*cursor && *cursor != '\n' && *cursor != quotation_mark)
        cursor += cursor[0] == '\\' && cursor[1] ? 2 : 1;
    return cursor;
}

bool parse_line_marker(Line line, LineMarker *marker)
{
    if (line.begin[0] != '#' || !isdigit((unsigned char)*skip_blanks(line.begin + 1)))
        return false;
    char *rest;
    marker->number = strtol(line_string(line) + 1, &rest, 10);
    const char *name = skip_blanks(rest);
    if (*name != '"')
        return false;
    const char *flags = literal_end(name);
    marker->file = copy_string(name + 1, (size_t)(flags - name - 1));
    marker->enters = strchr(flags, '1') != NULL;
    marker->returns = strchr(flags, '2') != NULL;
    marker->is_system = strchr(flags, '3') != NULL;
    return true;
}
