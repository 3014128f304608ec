#include "driver/words.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "driver/files.h"

enum {
    MAX_RESPONSE_DEPTH = 32,      /* only a file that names itself goes deeper */
    MAX_COMMAND_BYTES = 64 * 1024 /* half of what Linux always allows, environment included */
};

void add_words(List *list, const char *const *words)
{
    for (; *words; words++)
        list_append(list, *words);
}

bool is_word(const char *word, const char *other)
{
    return strcmp(word, other) == 0;
}

bool starts_with(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *word, const char *suffix)
{
    const size_t length = strlen(word);
    return length >= strlen(suffix) && is_word(word + length - strlen(suffix), suffix);
}

bool matches(const char *word, const char *patterns)
{
    for (;;) {
        char pattern[64];
        const int length = (int)strcspn(patterns, "|");
        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern, word, 0) == 0)
            return true;
        if (!patterns[length])
            return false;
        patterns += length + 1;
    }
}

const char *last_match(const List *words, const char *patterns)
{
    for (int i = words->count - 1; i >= 0; i--)
        if (matches(words->items[i], patterns))
            return words->items[i];
    return "";
}

bool has_match(const List *words, const char *patterns)
{
    return *last_match(words, patterns) != '\0';
}

/* Reads one word of a response file, in which quotes group and a backslash escapes. */
static const char *read_word(const char **cursor)
{
    Text word = {0};
    char open_quote = '\0';
    const char *at = *cursor;
    for (; *at && (open_quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1])
            text_append(&word, ++at, 1);
        else if (*at == open_quote)
            open_quote = '\0';
        else if (!open_quote && (*at == '"' || *at == '\''))
            open_quote = *at;
        else
            text_append(&word, at, 1);
    }
    *cursor = at;
    return text_string(&word);
}

List split_words(const char *text)
{
    List words = {0};
    while (*text) {
        if (isspace((unsigned char)*text))
            text++;
        else
            list_append(&words, read_word(&text));
    }
    return words;
}

static void add_expanded(List *words, const char *word, int depth)
{
    if (word[0] != '@' || access(word + 1, R_OK) != 0) {
        list_append(words, word);
        return;
    }
    if (depth == MAX_RESPONSE_DEPTH)
        fail("response file '%s' includes itself", word + 1);
    const Text text = read_file(word + 1);
    const List inner = split_words(text_string(&text));
    FOR_EACH (const char, each, inner)
        add_expanded(words, each, depth + 1);
}

List expand_response_files(const List *words)
{
    List expanded = {0};
    FOR_EACH (const char, word, *words)
        add_expanded(&expanded, word, 0);
    return expanded;
}

/* Shells and response files read this quoting alike. */
static void append_quoted(Text *text, const char *word, const char *escaped)
{
    text_append(text, "\"", 1);
    for (; *word; word++) {
        if (strchr(escaped, *word))
            text_append(text, "\\", 1);
        text_append(text, word, 1);
    }
    text_append(text, "\"", 1);
}

const char *spell_command(const List *command)
{
    Text line = {0};
    FOR_EACH (const char, word, *command) {
        text_append(&line, " ", 1);
        if (!*word || strpbrk(word, " \t\n\v\f\r\"'\\$`*?[]{}()<>|&;#~!"))
            append_quoted(&line, word, "\"\\$`");
        else
            text_print(&line, "%s", word);
    }
    return text_string(&line);
}

List fit_command(const List *command)
{
    const List arguments = {.items = command->items + 1, .count = command->count - 1};
    const char *line = spell_command(&arguments);
    if (strlen(line) <= MAX_COMMAND_BYTES)
        return *command;
    const char *path = scratch_path("arguments");
    write_string(path, line);
    List shorter = {0};
    ADD_WORDS(&shorter, command->items[0], format("@%s", path));
    return shorter;
}
