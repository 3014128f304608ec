/* Breaks long lines of code where a person would: at the loosest comma or operator. */
#include <limits.h>
#include <string.h>

#include "backend/printer.h"
#include "support/lexeme.h"

enum {
    LINE_WIDTH = 110,
    INDENT_WIDTH = 4,
    SHORTEST_PIECE = 40
};

/* How bad it is to break at the space after this character; INT_MAX where that is not done. */
static int penalty_after(char last)
{
    static const char *const loosest_first[] = {";,", "?:", "&|", "+-", "*/"};
    for (size_t i = 0; i < sizeof loosest_first / sizeof *loosest_first; i++)
        if (strchr(loosest_first[i], last))
            return (int)i;
    return INT_MAX;
}

/* The best space to break at, or NULL if the text fits or has none. */
static const char *find_break(const char *text, long room)
{
    enum {
        PENALTY_PER_BRACKET = 8
    };
    if ((long)strnlen(text, (size_t)room + 1) <= room)
        return NULL;
    const char *best = NULL;
    int depth = 0, least = INT_MAX;
    for (const char *at = text; *at && (at - text <= room || !best);
         at = *at == ' ' ? at + 1 : skip_lexeme(at)) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (*at != ' ' || at - text < SHORTEST_PIECE || penalty_after(at[-1]) == INT_MAX)
            continue;
        const int penalty = depth * PENALTY_PER_BRACKET + penalty_after(at[-1]);
        if (penalty <= least) {
            least = penalty;
            best = at;
        }
    }
    return best;
}

void wrapped_line(Text *text, const char *line)
{
    const int indent = text->indent;
    const bool is_broken_already = strchr(line, '\n') != NULL;
    while (!is_broken_already) {
        const long room = LINE_WIDTH - text->indent * INDENT_WIDTH;
        const char *space = find_break(line, room > SHORTEST_PIECE ? room : SHORTEST_PIECE);
        if (!space)
            break;
        text_line(text, "%.*s", (int)(space - line), line);
        text->indent = indent + 2;
        line = space + 1;
    }
    text_line(text, "%s", line);
    text->indent = indent;
}
