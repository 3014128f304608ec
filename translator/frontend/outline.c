/* One pass over the preprocessed text. It collects line markers and pragmas, prepares the copy that
   libclang reads, and refuses nesting that would overflow libclang's stack. */
#include "frontend/outline.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "support/arena.h"
#include "support/lexeme.h"

/* One pair of brackets. 'operators' and 'keywords' include those of the levels around it. */
typedef struct {
    int operators, keywords; /* in the statement so far */
    int commas;              /* in braces, where only a ';' tells operators from an initializer's list */
    bool is_brace;
} Level;

typedef struct {
    Outline *outline;
    List waiting; /* of Pragma: those since the last token */
    Level levels[BRACKET_LIMIT + 1];
    int depth;
    char previous;             /* the first byte of the last token */
    bool is_extern, is_inline; /* the file-scope declaration so far says so */
    int unwanted_body;         /* just inside the body that libclang need not read, or zero */
} Scanner;

static void blank(char *text, Span span)
{
    memset(text + span.begin, ' ', (size_t)(span.end - span.begin));
}

static void erase(Outline *outline, Span span)
{
    blank(outline->code, span);
    blank(outline->parsed, span);
}

static void respell(Outline *outline, Span span, const char *spelling)
{
    erase(outline, span);
    for (int i = 0; spelling[i]; i++)
        outline->code[span.begin + i] = outline->parsed[span.begin + i] = spelling[i];
}

/* The next token of a directive's line; empty at the line's end. */
static Span word_after(const Outline *outline, int at)
{
    const char *begin = skip_blanks(outline->text + at);
    const char *end = *begin && *begin != '\n' ? skip_lexeme(begin) : begin;
    return (Span){(int)(begin - outline->text), (int)(end - outline->text)};
}

/* Returns the line's end. */
static int scan_directive(Scanner *scanner, int at)
{
    Outline *outline = scanner->outline;
    const Span line = {at, (int)(strchrnul(outline->text + at, '\n') - outline->text)};
    const Span first = word_after(outline, at + 1);
    const Span second = word_after(outline, first.end);
    bool is_for_libclang = false;
    if (isdigit((unsigned char)outline->text[first.begin])) {
        add_line_marker(outline, first.begin);
    } else if (token_is(outline, first, "line")) {
        add_line_marker(outline, second.begin);
    } else if (token_is(outline, first, "pragma") && second.end <= line.end) {
        Pragma *pragma = NEW(Pragma);
        *pragma = (Pragma){.line = line,
                           .words = second.end,
                           .next = outline->length,
                           .is_gp = token_is(outline, second, "gp"),
                           .is_openmp = token_is(outline, second, "omp"),
                           .is_openacc = token_is(outline, second, "acc")};
        list_append(&outline->pragmas, pragma);
        list_append(&scanner->waiting, pragma);
        is_for_libclang = token_is(outline, second, "pack");
        if (token_is(outline, second, "scalar_storage_order") && at < outline->reordered_from)
            outline->reordered_from = at;
    }
    blank(outline->code, line);
    if (!is_for_libclang)
        blank(outline->parsed, line);
    return line.end;
}

static void settle_pragmas(Scanner *scanner, int at)
{
    if (scanner->waiting.count == 0)
        return;
    FOR_EACH (Pragma, pragma, scanner->waiting)
        pragma->next = at;
    map_put(&scanner->outline->pragmas_above, scanner->outline->code + at,
            arena_copy(&scanner->waiting, sizeof scanner->waiting));
    scanner->waiting = (List){0};
}

/* GNU's R"x(...)x" becomes an ordinary literal in 'code'. Returns its end. */
static int scan_raw_string(Outline *outline, Span prefix)
{
    enum {
        LONGEST_DELIMITER = 16
    };
    const char *delimiter = outline->text + prefix.end + 1;
    const int length = (int)strcspn(delimiter, "(\" \n");
    if (delimiter[length] != '(' || length > LONGEST_DELIMITER)
        return prefix.end;
    const char *close = strstr(delimiter, format(")%.*s\"", length, delimiter));
    if (!close)
        return prefix.end;
    const int last = (int)(close - outline->text) + length + 1;
    blank(outline->code, (Span){prefix.end + 1, last});
    return last + 1;
}

static int scan_word(Scanner *scanner, Span word)
{
    Outline *outline = scanner->outline;
    if (outline->text[word.end] == '"' && token_is_any(outline, word, "R LR uR UR u8R"))
        return scan_raw_string(outline, word);
    if (token_is(outline, word, "__builtin_tgmath"))
        list_append(&outline->generic_calls, outline->code + word.begin);
    else if (token_is(outline, word, "__PRETTY_FUNCTION__"))
        respell(outline, word, "__func__"); /* which is what gcc means by it in C */
    else if (token_is_any(outline, word, "scalar_storage_order __scalar_storage_order__"))
        list_append(&outline->foreign_words, outline->code + word.begin);
    if (scanner->depth == 0) {
        scanner->is_extern |= token_is(outline, word, "extern");
        scanner->is_inline |= token_is_any(outline, word, "inline __inline __inline__");
    }
    return word.end;
}

static Span scan_punctuation(Outline *outline, int at)
{
    static const char *const digraphs[][2] = {{"<%", "{ "}, {"%>", " }"}, {"<:", "[ "}, {":>", " ]"}};
    for (size_t i = 0; i < sizeof digraphs / sizeof *digraphs; i++)
        if (outline->code[at] == digraphs[i][0][0] && outline->code[at + 1] == digraphs[i][0][1])
            respell(outline, (Span){at, at + 2}, digraphs[i][1]);
    return token_at(outline, at);
}

/* A system header's 'extern inline' bodies are never lowered, and <immintrin.h> has thousands. */
static void skip_library_bodies(Scanner *scanner, Span token)
{
    Outline *outline = scanner->outline;
    const char byte = outline->code[token.begin];
    if (scanner->depth == 0 && byte == '{' && scanner->previous == ')' && scanner->is_extern &&
        scanner->is_inline && is_in_system_header(outline, token.begin))
        scanner->unwanted_body = token.end;
    const bool ends_declaration = scanner->depth == 0 ? byte == ';' : scanner->depth == 1 && byte == '}';
    if (!ends_declaration)
        return;
    if (scanner->unwanted_body)
        erase(outline, (Span){scanner->unwanted_body, token.begin});
    scanner->unwanted_body = 0;
    scanner->is_extern = scanner->is_inline = false;
}

static void count_token(Scanner *scanner, Span token)
{
    const Outline *outline = scanner->outline;
    const char byte = outline->code[token.begin];
    Level *level = &scanner->levels[scanner->depth];
    const bool ends_statement = scanner->previous == ';' || scanner->previous == '}';
    const bool ends_item = scanner->previous == ',' && level->is_brace;
    if ((ends_statement && !token_is(outline, token, "else")) || ends_item) {
        const Level outer = scanner->depth > 0 ? level[-1] : (Level){0};
        *level = (Level){outer.operators, outer.keywords, ends_item ? level->commas + 1 : 0, level->is_brace};
    }
    if (is_word_token(outline, token)) {
        level->operators += token_is_any(outline, token, "sizeof __extension__ __real__ __imag__");
        level->keywords += token_is_any(outline, token, "if for while do switch");
    } else if (byte == ';') {
        level->operators += level->commas;
    } else {
        level->operators += ispunct((unsigned char)byte) && !strchr("\")]}", byte);
    }
}

/* Keeps an upper bound on the depth of the syntax tree. */
static bool is_within_limits(Scanner *scanner, Span token)
{
    count_token(scanner, token);
    const char byte = scanner->outline->code[token.begin];
    const Level *level = &scanner->levels[scanner->depth];
    const bool opens = byte == '(' || byte == '[' || byte == '{';
    const char *excess = NULL;
    if (level->operators > OPERATOR_LIMIT)
        excess = format("this statement has more than %d operators", OPERATOR_LIMIT);
    else if (level->keywords > STATEMENT_LIMIT)
        excess = format("statements nest more than %d deep here", STATEMENT_LIMIT);
    else if (opens && scanner->depth == BRACKET_LIMIT)
        excess = format("brackets nest more than %d deep here", BRACKET_LIMIT);
    else if (opens)
        scanner->levels[++scanner->depth] = (Level){level->operators, level->keywords, 0, byte == '{'};
    else if (byte == ')' || byte == ']' || byte == '}')
        scanner->depth -= scanner->depth > 0;
    if (excess) {
        const Location location = location_at(scanner->outline, token.begin);
        error(location, "%s, which is gpcc's limit", excess);
        note((Location){0}, "split it up, or move it to a file that has no '#pragma gp'");
    }
    return !excess;
}

static bool scan_text(Scanner *scanner)
{
    Outline *outline = scanner->outline;
    const char *text = outline->text;
    bool is_line_start = true;
    for (int at = 0; at < outline->length;) {
        const int past_blanks = (int)(skip_blanks(text + at) - text);
        if (past_blanks > at) {
            erase(outline, (Span){at, past_blanks});
            at = past_blanks;
        } else if (text[at] == '\n') {
            is_line_start = true;
            at++;
        } else if (text[at] == '\0') {
            erase(outline, (Span){at, at + 1});
            at++;
        } else if (text[at] == '#' && is_line_start) {
            at = scan_directive(scanner, at);
        } else {
            is_line_start = false;
            const Span token = scan_punctuation(outline, at);
            settle_pragmas(scanner, token.begin);
            skip_library_bodies(scanner, token);
            if (!is_within_limits(scanner, token))
                return false;
            scanner->previous = outline->code[token.begin];
            at = is_word_token(outline, token) ? scan_word(scanner, token) : token.end;
            at += text[token.begin] != scanner->previous && outline->code[at] == ' '; /* a digraph's rest */
        }
    }
    return true;
}

bool scan_outline(const Source *source, Outline *outline)
{
    if (source->length >= INT_MAX / 2) {
        error((Location){.file = source->path},
              "this file exceeds 1 GiB once preprocessed, which is gpcc's limit");
        return false;
    }
    *outline = (Outline){
        .text = source->text,
        .code = arena_copy(source->text, source->length + 1),
        .parsed = arena_copy(source->text, source->length + 1),
        .length = (int)source->length,
        .reordered_from = (int)source->length,
    };
    index_lines(outline, source->path);
    Scanner *scanner = NEW(Scanner);
    scanner->outline = outline;
    return scan_text(scanner);
}
