/* The actions of the directives' grammar, and its messages. */
#include <string.h>

#include "directive_grammar.h"
#include "directive_scanner.h"
#include "support/arena.h"
#include "support/spelling.h"

typedef struct {
    const char *word;
    int token;
    int kind; /* a DirectiveKind or a ClauseKind */
} Keyword;

static const Keyword directive_words[] = {
    {"offload", TOKEN_OFFLOAD, DIRECTIVE_OFFLOAD},
    {"resident", TOKEN_RESIDENT, DIRECTIVE_RESIDENT},
    {"routine", TOKEN_ROUTINE, DIRECTIVE_ROUTINE},
    {0},
};

static const Keyword clause_words[] = {
    {"in", TOKEN_LIST, CLAUSE_IN},
    {"out", TOKEN_LIST, CLAUSE_OUT},
    {"inout", TOKEN_LIST, CLAUSE_INOUT},
    {"private", TOKEN_LIST, CLAUSE_PRIVATE},
    {"reduction", TOKEN_REDUCTION, CLAUSE_REDUCTION},
    {"collapse", TOKEN_COLLAPSE, 0},
    {"independent", TOKEN_INDEPENDENT, 0},
    {"block", TOKEN_BLOCK, 0},
    {"grid", TOKEN_GRID, 0},
    {"if", TOKEN_IF, 0},
    {0},
};

/* What people who know OpenACC or OpenMP will write. */
static const char *const borrowed_words[][2] = {
    {"parallel", "offload"}, {"kernels", "offload"},     {"target", "offload"}, {"data", "resident"},
    {"copyin", "in"},        {"copyout", "out"},         {"copy", "inout"},     {"map", "inout"},
    {"num_gangs", "grid"},   {"vector_length", "block"}, {"num_teams", "grid"}, {"thread_limit", "block"},
};

static const char *spelled(const DirectiveReader *reader, Span span)
{
    return copy_string(reader->text + span.begin, (size_t)(span.end - span.begin));
}

void reject_directive(DirectiveReader *reader, int at, const char *message)
{
    if (reader->syntax->fault)
        return;
    reader->syntax->fault = message;
    reader->syntax->fault_at = at;
}

static bool has_string(const List *strings, const char *wanted)
{
    FOR_EACH (const char, string, *strings)
        if (strcmp(string, wanted) == 0)
            return true;
    return false;
}

/* Of all that could come next, the one that the user most likely left out. */
static const char *most_likely(const List *expected)
{
    static const char *const choices[] = {"a clause", "')'", "']'", "'}'", "':'", "an expression", "'('"};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (has_string(expected, choices[i]))
            return choices[i];
    return "'offload', 'resident' or 'routine'";
}

void reject_token(DirectiveReader *reader, Span token, const List *expected)
{
    const char *place =
        token.begin == token.end ? "at the end of the line" : format("before '%s'", spelled(reader, token));
    const char *message = format("expected %s %s", most_likely(expected), place);
    if (reader->syntax->kind != DIRECTIVE_OFFLOAD)
        message = format("'#pragma gp %s' takes no clauses", spelled(reader, reader->syntax->name));
    reject_directive(reader, token.begin, message);
}

static const char *advice(const char *word, const Keyword *keywords)
{
    List known = {0};
    for (; keywords->word; keywords++)
        list_append(&known, keywords->word);
    const char *nearest = nearest_spelling(word, &known);
    for (size_t i = 0; i < sizeof borrowed_words / sizeof *borrowed_words; i++)
        if (strcmp(word, borrowed_words[i][0]) == 0 && has_string(&known, borrowed_words[i][1]))
            nearest = borrowed_words[i][1];
    return nearest ? format("did you mean '%s'?", nearest)
                   : format("expected one of '%s'", join(&known, "', '"));
}

int keyword_token(DirectiveReader *reader, Span word)
{
    if (reader->syntax->kind != DIRECTIVE_OFFLOAD)
        return TOKEN_STRAY;
    const bool is_clause = reader->has_name;
    const Keyword *keywords = is_clause ? clause_words : directive_words;
    const char *text = spelled(reader, word);
    reader->has_name = true;
    for (const Keyword *keyword = keywords; keyword->word; keyword++) {
        if (strcmp(keyword->word, text) != 0)
            continue;
        if (is_clause) {
            reader->kind = (ClauseKind)keyword->kind;
            reader->op = OP_NONE;
        } else {
            reader->syntax->kind = (DirectiveKind)keyword->kind;
            reader->syntax->name = word;
        }
        return keyword->token;
    }
    reject_directive(
        reader, word.begin,
        format("unknown %s '%s'; %s", is_clause ? "clause" : "directive", text, advice(text, keywords)));
    return TOKEN_STRAY;
}

void add_list_item(DirectiveReader *reader, Span target, Span start, Span count)
{
    const ClauseSyntax item = {reader->kind, reader->op, target, start, count};
    list_append(&reader->syntax->clauses, arena_copy(&item, sizeof item));
}

void set_reduction_operator(DirectiveReader *reader, Span spelling)
{
    static const struct {
        const char *spelling;
        Operator op;
    } operators[] = {
        {"+", OP_ADD},     {"-", OP_ADD},    {"*", OP_MULTIPLY}, {"min", OP_MINIMUM}, {"max", OP_MAXIMUM},
        {"&", OP_BIT_AND}, {"|", OP_BIT_OR}, {"^", OP_BIT_XOR},  {"&&", OP_AND},      {"||", OP_OR},
    };
    const char *text = spelled(reader, spelling);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (strcmp(text, operators[i].spelling) == 0)
            reader->op = operators[i].op;
    if (reader->op == OP_NONE)
        reject_directive(
            reader, spelling.begin,
            format("expected one of + * min max & | ^ && || before '%s', as in 'reduction(+: sum)'", text));
}

void set_argument(DirectiveReader *reader, Span keyword, Span *slot, Span argument)
{
    if (slot->end)
        reject_directive(reader, keyword.begin, "this clause is given twice");
    *slot = argument;
}

static DirectiveSyntax *parse(const char *text, Span words, bool lacks_name)
{
    DirectiveReader reader = {
        .text = text, .syntax = NEW(DirectiveSyntax), .at = words.begin, .lacks_name = lacks_name};
    yyscan_t scanner = NULL;
    if (directive_lex_init_extra(&reader, &scanner) != 0)
        internal_error((Location){0}, "cannot start the scanner of directives");
    directive__scan_bytes(text + words.begin, words.end - words.begin, scanner);
    directive_parse(scanner, &reader);
    directive_lex_destroy(scanner);
    return reader.syntax;
}

DirectiveSyntax *parse_directive(const char *text, Span words)
{
    return parse(text, words, false);
}

DirectiveSyntax *parse_clauses(const char *text, Span words)
{
    return parse(text, words, true);
}
