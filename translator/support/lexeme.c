/* Splitting C text into words, literals and punctuation. */
#include "support/lexeme.h"

#include <ctype.h>
#include <string.h>

bool starts_identifier(char byte)
{
    /* A backslash starts a universal character name. */
    return isalpha((unsigned char)byte) || byte == '_' || byte == '$' || byte == '\\' || (byte & 0x80);
}

const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\f\v");
        if (at[0] == '/' && at[1] == '/')
            return strchrnul(at, '\n');
        if (at[0] != '/' || at[1] != '*')
            return at;
        const char *close = strstr(at + 2, "*/");
        at = close ? close + 2 : at + strlen(at);
    }
}

static const char *skip_quoted(const char *at)
{
    const char quote_mark = *at++;
    while (*at && *at != '\n' && *at != quote_mark)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == quote_mark ? at + 1 : at;
}

static const char *skip_number(const char *at)
{
    for (at++;; at++) {
        const bool is_exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        const bool is_separator = *at == '\'' && isxdigit((unsigned char)at[1]);
        if (!isalnum((unsigned char)*at) && *at != '.' && !is_exponent_sign && !is_separator)
            return at;
    }
}

const char *skip_lexeme(const char *at)
{
    if (*at == '"' || *at == '\'')
        return skip_quoted(at);
    if (isdigit((unsigned char)at[0]) || (at[0] == '.' && isdigit((unsigned char)at[1])))
        return skip_number(at);
    if (starts_identifier(*at)) {
        while (starts_identifier(*at) || isdigit((unsigned char)*at))
            at++;
        return at;
    }
    if (strncmp(at, "...", 3) == 0)
        return at + 3;
    return strncmp(at, "->", 2) == 0 ? at + 2 : at + 1;
}
