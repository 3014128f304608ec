/* Reads the words, numbers, strings and labels of the IR's text form. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "ir/text/reader.h"
#include "support/intern.h"

enum {
    DEEPEST_TREE = 100000,
    OCTAL = 8,
    DECIMAL = 10,
};

void reject(IrReader *reader, const char *expected)
{
    if (reader->problem)
        return;
    int line = 1;
    for (const char *at = reader->text; at < reader->at; at++)
        line += *at == '\n';
    reader->problem = format("line %d of its IR lacks %s", line, expected);
    reader->at += strlen(reader->at);
}

char peek(IrReader *reader)
{
    reader->at += strspn(reader->at, " ");
    return *reader->at;
}

bool accept_word(IrReader *reader, const char *word)
{
    const size_t length = strlen(word);
    if (peek(reader) != *word || strncmp(reader->at, word, length) != 0)
        return false;
    if (is_name_byte(word[length - 1]) && is_name_byte(reader->at[length]))
        return false;
    reader->at += length;
    return true;
}

void expect_word(IrReader *reader, const char *word)
{
    if (!accept_word(reader, word))
        reject(reader, quote_string(word));
}

bool has_item_before(IrReader *reader, const char *closer)
{
    if (accept_word(reader, closer))
        return false;
    if (!peek(reader))
        reject(reader, quote_string(closer));
    return !reader->problem;
}

int accept_one_of(IrReader *reader, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (accept_word(reader, words[i]))
            return i;
    return -1;
}

int expect_one_of(IrReader *reader, const char *const *words)
{
    const int found = accept_one_of(reader, words);
    if (found < 0)
        reject(reader, format("a word such as '%s'", words[0]));
    return found < 0 ? 0 : found;
}

void read_flags(IrReader *reader, void *object, const Flag *flags)
{
    for (; flags->word; flags++)
        *((bool *)object + flags->offset) = accept_word(reader, flags->word);
}

long read_long(IrReader *reader, long least, long most)
{
    char *end;
    const long value = strtol(reader->at, &end, DECIMAL);
    if (end == reader->at || value < least || value > most) {
        reject(reader, format("a number from %ld to %ld", least, most));
        return least;
    }
    reader->at = end;
    return value;
}

/* The escapes are those that quote() writes. */
static char read_escape(IrReader *reader)
{
    const char *at = reader->at;
    if (strspn(copy_string(at, strnlen(at, 3)), "01234567") == 3) {
        reader->at += 3;
        return (char)strtol(copy_string(at, 3), NULL, OCTAL);
    }
    reader->at += *at != '\0';
    return (char)(*at == 'n' ? '\n' : *at);
}

Text read_bytes(IrReader *reader)
{
    Text bytes = {0};
    expect_word(reader, "\"");
    while (*reader->at && *reader->at != '"') {
        char byte = *reader->at++;
        if (byte == '\\')
            byte = read_escape(reader);
        text_append(&bytes, &byte, 1);
    }
    expect_word(reader, "\"");
    return bytes;
}

const char *read_string(IrReader *reader)
{
    const Text bytes = read_bytes(reader);
    return intern(text_string(&bytes));
}

const char *read_name(IrReader *reader)
{
    if (peek(reader) == '"')
        return read_string(reader);
    const char *start = reader->at;
    while (is_name_byte(*reader->at))
        reader->at++;
    const char *name = intern(copy_string(start, (size_t)(reader->at - start)));
    if (!*name)
        reject(reader, "a name");
    return name;
}

Label read_label(IrReader *reader)
{
    const char *name = read_name(reader);
    const long number = accept_word(reader, "#") ? read_long(reader, 2, INT_MAX) : 1;
    return (Label){name, intern(format("%s#%ld", name, number))};
}

Location read_location(IrReader *reader)
{
    if (!accept_word(reader, "^"))
        return reader->last;
    if (accept_word(reader, "-"))
        return (Location){0};
    if (peek(reader) == '"') {
        reader->last.file = read_string(reader);
        expect_word(reader, ":");
    }
    reader->last.line = (int)read_long(reader, INT_MIN, INT_MAX);
    expect_word(reader, ":");
    reader->last.column = (int)read_long(reader, 0, INT_MAX);
    return reader->last;
}

bool descend(IrReader *reader)
{
    if (++reader->depth > DEEPEST_TREE)
        reject(reader, "an end to its nesting");
    return !reader->problem;
}
