#include "driver/pragmas.h"

#include <stdlib.h>
#include <string.h>

#include "driver/files.h"
#include "driver/lines.h"
#include "driver/process.h"
#include "driver/words.h"

/* Stands before each argument list that is sent through the preprocessor. */
#define SEPARATOR "__gpcc_arguments__"

static const char *after_gp(Line line)
{
    return after_word(after_directive(line, "pragma"), "gp");
}

bool has_gp_pragma(const Text *text)
{
    for (Line line = {0}; next_line(text, &line);)
        if (after_gp(line))
            return true;
    return false;
}

static bool is_foreign_mark(const char *pragma, const Options *options)
{
    return (options->marks_openmp && after_word(pragma, "omp")) ||
           (options->marks_openacc && after_word(pragma, "acc"));
}

bool has_marks(const Text *text, const Options *options)
{
    LineMarker place = {0};
    for (Line line = {0}; (options->marks_openmp || options->marks_openacc) && next_line(text, &line);)
        if (!parse_line_marker(line, &place) && !place.is_system &&
            is_foreign_mark(after_directive(line, "pragma"), options))
            return true;
    return has_gp_pragma(text);
}

/* The parenthesis that closes the one at 'open', or NULL. */
static const char *closing_parenthesis(const char *open, const char *end)
{
    int depth = 0;
    for (const char *cursor = open; cursor < end; cursor++) {
        if (*cursor == '"' || *cursor == '\'')
            cursor = literal_end(cursor);
        else if (*cursor == '(')
            depth++;
        else if (*cursor == ')' && --depth == 0)
            return cursor;
    }
    return NULL;
}

/* A reduction's operator is no C expression, and 'max' may well be a macro. */
static const char *skip_reduction_operator(const char *cursor)
{
    const char *rest = after_word(cursor, "max");
    if (!rest)
        rest = after_word(cursor, "min");
    return rest && *skip_blanks(rest) == ':' ? rest : cursor;
}

/* Moves 'arguments', which starts zeroed, to the inside of the line's next clause. */
static bool next_arguments(Line line, Line *arguments)
{
    const char *cursor = arguments->end ? arguments->end : after_gp(line);
    const char *open = cursor ? memchr(cursor, '(', (size_t)(line.end - cursor)) : NULL;
    const char *close = open ? closing_parenthesis(open, line.end) : NULL;
    if (close)
        *arguments = (Line){skip_reduction_operator(open + 1), close};
    return close != NULL;
}

static bool has_clauses(Line line)
{
    return next_arguments(line, &(Line){0});
}

static bool any_line_has_clauses(const Text *text)
{
    for (Line line = {0}; next_line(text, &line);)
        if (has_clauses(line))
            return true;
    return false;
}

static Text output_of(const List *command, const char *input)
{
    const Streams streams = {
        .input = input, .output = scratch_path("macros"), .errors = scratch_path("macros.log")};
    Process *process = start_process(command, streams);
    if (wait_for(process) != 0)
        exit(wait_and_report(process));
    return read_file(streams.output);
}

/* The file's macro definitions with the clauses' arguments between them, each at its own line. */
static Text replay_of(const Text *definitions)
{
    Text replay = {0};
    LineMarker place = {.file = ""};
    for (Line line = {0}; next_line(definitions, &line);) {
        if (parse_line_marker(line, &place))
            continue;
        if (after_directive(line, "define") || after_directive(line, "undef"))
            append_line(&replay, line);
        for (Line arguments = {0}; next_arguments(line, &arguments);)
            text_print(&replay, "#line %ld \"%s\"\n" SEPARATOR " %s\n", place.number, place.file,
                       line_string(arguments));
        place.number++;
    }
    return replay;
}

/* Of char *: the expansion of each clause's arguments, in the order of the file. */
static List expand_arguments(const Text *definitions, const CompilerCall *call)
{
    const Text replay = replay_of(definitions);
    const char *path = scratch_path("replay.c");
    write_file(path, text_string(&replay), replay.length);
    List command = {0};
    ADD_WORDS(&command, call->original.items[0], "-E", "-P", "-quiet", "-w", "-undef", "-nostdinc", path);
    const Text output = output_of(&command, NULL);

    List expansions = {0};
    for (const char *next = strstr(text_string(&output), SEPARATOR); next;) {
        const char *begin = skip_blanks(next + strlen(SEPARATOR));
        next = strstr(begin, SEPARATOR);
        list_append(&expansions, copy_string(begin, strcspn(begin, "\n")));
    }
    return expansions;
}

static void append_expanded(Text *text, Line line, const List *expansions, int *next)
{
    const char *copied = line.begin;
    for (Line arguments = {0}; next_arguments(line, &arguments) && *next < expansions->count;) {
        text_append(text, copied, (size_t)(skip_blanks(arguments.begin) - copied));
        text_print(text, "%s", (const char *)expansions->items[(*next)++]);
        copied = arguments.end;
    }
    append_line(text, (Line){copied, line.end});
}

static bool next_line_with_clauses(const Text *text, Line *line)
{
    while (next_line(text, line))
        if (has_clauses(*line))
            return true;
    return false;
}

Text expand_clause_macros(const Text *text, const CompilerCall *call)
{
    if (has_match(&call->original, "-fpreprocessed") || !any_line_has_clauses(text))
        return *text;
    List command = list_copy(&call->preprocess);
    ADD_WORDS(&command, "-E", "-dD", "-w");
    const Text definitions = output_of(&command, call->standard_input);
    const List expansions = expand_arguments(&definitions, call);

    Text result = {0};
    int next = 0;
    Line pragma = {0};
    bool has_more = next_line_with_clauses(&definitions, &pragma);
    for (Line line = {0}; next_line(text, &line);) {
        /* Under -C, a line of a comment can look like a pragma. */
        if (has_more && after_gp(line) && is_word(line_string(line), line_string(pragma))) {
            append_expanded(&result, line, &expansions, &next);
            has_more = next_line_with_clauses(&definitions, &pragma);
        } else {
            append_line(&result, line);
        }
    }
    return result;
}

static bool is_foreign(const char *pragma, const List *flags)
{
    static const char *const known[] = {
        "gp", "GCC", "pack", "weak", "redefine_extname", "message", "scalar_storage_order"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (after_word(pragma, known[i]))
            return false;
    if (after_word(pragma, "omp"))
        return !has_match(flags, "-fopenmp|-fopenmp-simd");
    if (after_word(pragma, "acc"))
        return !has_match(flags, "-fopenacc");
    return true;
}

Text foreign_pragmas(const Text *text, const List *flags, const Options *options)
{
    Text file = {0};
    bool found = false;
    LineMarker place = {.file = ""};
    text_line(&file, "typedef int not_empty;");
    for (Line line = {0}; next_line(text, &line);) {
        if (parse_line_marker(line, &place))
            continue;
        const char *pragma = after_directive(line, "pragma");
        const bool is_wanted =
            pragma && !place.is_system && is_foreign(pragma, flags) && !is_foreign_mark(pragma, options);
        if (is_wanted || after_word(after_word(pragma, "GCC"), "diagnostic")) {
            text_line(&file, "# %ld \"%s\"", place.number, place.file);
            append_line(&file, line);
        }
        found |= is_wanted;
        place.number++;
    }
    return found ? file : (Text){0};
}
