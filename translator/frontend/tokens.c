/* Finds tokens, brackets and the ends of statements in the text itself. libclang leaves out
   whatever it cannot read, so only the text can say that nothing is missing. */
#include <ctype.h>
#include <string.h>

#include "frontend/outline.h"
#include "support/lexeme.h"

Span token_at(const Outline *outline, int at)
{
    const char *code = outline->code;
    while (at < outline->length && isspace((unsigned char)code[at]))
        at++;
    if (at >= outline->length)
        return (Span){outline->length, outline->length};
    return (Span){at, (int)(skip_lexeme(code + at) - code)};
}

Span token_after(const Outline *outline, Span token)
{
    return token_at(outline, token.end);
}

bool token_is(const Outline *outline, Span token, const char *spelling)
{
    const size_t length = (size_t)(token.end - token.begin);
    return strncmp(outline->code + token.begin, spelling, length) == 0 && spelling[length] == '\0';
}

bool token_is_any(const Outline *outline, Span token, const char *spellings)
{
    const char *text = outline->code + token.begin;
    while (*spellings) {
        const char *end = strchrnul(spellings, ' ');
        if (end - spellings == token.end - token.begin &&
            memcmp(text, spellings, (size_t)(end - spellings)) == 0)
            return true;
        spellings = end + (*end == ' ');
    }
    return false;
}

bool is_word_token(const Outline *outline, Span token)
{
    return starts_identifier(outline->code[token.begin]);
}

static int depth_change(char byte)
{
    return (byte == '(' || byte == '[' || byte == '{') - (byte == ')' || byte == ']' || byte == '}');
}

Span group_at(const Outline *outline, int at)
{
    const Span first = token_at(outline, at);
    Span last = first;
    for (int depth = depth_change(outline->code[first.begin]); depth > 0 && last.begin < outline->length;) {
        last = token_after(outline, last);
        depth += depth_change(outline->code[last.begin]);
    }
    return (Span){first.begin, last.end};
}

int find_punctuation(const Outline *outline, int at, const char *bytes)
{
    Span token = token_at(outline, at);
    while (token.begin < outline->length && !strchr(bytes, outline->code[token.begin]))
        token = token_after(outline, group_at(outline, token.begin));
    return token.begin;
}

bool span_has_word(const Outline *outline, Span span, const char *spellings)
{
    for (Span token = token_at(outline, span.begin); token.begin < span.end;
         token = token_after(outline, token))
        if (token_is_any(outline, token, spellings))
            return true;
    return false;
}

Span trimmed(const Outline *outline, Span span)
{
    while (span.begin < span.end && isspace((unsigned char)outline->code[span.begin]))
        span.begin++;
    while (span.begin < span.end && isspace((unsigned char)outline->code[span.end - 1]))
        span.end--;
    return span;
}

static int just_past(const Outline *outline, int at)
{
    return at < outline->length ? at + 1 : at;
}

int label_end(const Outline *outline, int at)
{
    const Span first = token_at(outline, at);
    if (!token_is(outline, first, "case")) {
        const Span second = token_after(outline, first);
        return is_word_token(outline, first) && token_is(outline, second, ":") ? second.end : 0;
    }
    at = first.end;
    for (int colons = 1; colons > 0; at = just_past(outline, at)) {
        at = find_punctuation(outline, at, "?:");
        colons += outline->code[at] == '?' ? 1 : -1;
    }
    return at;
}

Span nested_function_name(const Outline *outline, int at)
{
    Span name = {0};
    if (label_end(outline, at) ||
        token_is_any(outline, token_at(outline, at), "if for while do switch return"))
        return name;
    for (Span group = group_at(outline, at); group.begin < outline->length;) {
        const char first = outline->code[group.begin];
        if (strchr(";=}", first))
            break;
        const Span next = group_at(outline, group.end);
        if (first == '(' && outline->code[next.begin] == '{')
            return name;
        const bool is_name = is_word_token(outline, group) &&
                             !token_is_any(outline, group, "__attribute__ __attribute sizeof __extension__");
        name = is_name ? group : (Span){0};
        group = next;
    }
    return (Span){0};
}

static int simple_statement_end(const Outline *outline, int at)
{
    const Span function = nested_function_name(outline, at);
    if (function.end)
        return group_at(outline, group_at(outline, function.end).end).end;
    const int end = find_punctuation(outline, at, ";}");
    return outline->code[end] == ';' ? end + 1 : end;
}

int statement_end(const Outline *outline, int at)
{
    for (int past = label_end(outline, at); past > at; past = label_end(outline, at))
        at = past;
    const Span first = token_at(outline, at);
    if (token_is(outline, first, "{"))
        return group_at(outline, at).end;
    if (token_is(outline, first, "do"))
        return simple_statement_end(outline, statement_end(outline, first.end));
    if (!token_is_any(outline, first, "if for while switch"))
        return simple_statement_end(outline, at);
    const int end = statement_end(outline, group_at(outline, first.end).end);
    const Span next = token_at(outline, end);
    const bool has_else = token_is(outline, first, "if") && token_is(outline, next, "else");
    return has_else ? statement_end(outline, next.end) : end;
}

int declaration_begin(const Outline *outline, int at)
{
    static const char keyword[] = "__extension__";
    const int length = sizeof keyword - 1;
    const char *code = outline->code;
    for (;;) {
        int end = at;
        while (end > 0 && isspace((unsigned char)code[end - 1]))
            end--;
        if (end >= length && strncmp(code + end - length, keyword, (size_t)length) == 0) {
            at = end - length;
            continue;
        }
        if (end == 0 || code[end - 1] != ']')
            return at;
        at = end - 1;
        for (int depth = -1; depth < 0 && at > 0;)
            depth += depth_change(code[--at]);
    }
}

/* FNV-1a. */
unsigned long hash_text(const char *text, size_t length)
{
    unsigned long hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
    return hash;
}

const char *span_text(const Outline *outline, Span span)
{
    return copy_string(outline->text + span.begin, (size_t)(span.end - span.begin));
}
