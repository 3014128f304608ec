/* Finds the user's column by aligning the tokens of a preprocessed line with those of its source. */
#include "support/source_line.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

#include "support/arena.h"
#include "support/lexeme.h"

enum {
    TAB_STOP = 8,
    LARGEST_ALIGNMENT = 1 << 22, /* pairs of tokens; past that, a message points at the line's start */
    WORD_WEIGHT = 3              /* a name in common says more than a bracket in common */
};

typedef struct {
    const char *path;
    List lines; /* of char *, without their line ends */
} SourceFile;

typedef struct {
    const char *text;
    int length;
    int line;
    bool is_matched;
} Word;

typedef struct {
    const char *start;   /* of the preprocessed line */
    List output, source; /* of Word */
    int *weights;        /* NULL if there would be too many */
} Alignment;

static void read_lines(SourceFile *file)
{
    struct stat status;
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    FILE *stream = fopen(file->path, "r");
    if (!stream)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stream) >= 0) {
        static const char byte_order_mark[] = "\xef\xbb\xbf";
        const char *start = line;
        if (file->lines.count == 0 && strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
            start += strlen(byte_order_mark);
        list_append(&file->lines, copy_string(start, strcspn(start, "\r\n")));
    }
    free(line);
    fclose(stream);
}

static const SourceFile *source_file(const char *path)
{
    static List files;
    FOR_EACH (const SourceFile, file, files)
        if (strcmp(file->path, path) == 0)
            return file;
    SourceFile *file = NEW(SourceFile);
    file->path = path;
    read_lines(file);
    list_append(&files, file);
    return file;
}

/* Returns the line's end. */
static const char *split_line(const char *at, int line, List *words)
{
    for (at = skip_blanks(at); *at && *at != '\n'; at = skip_blanks(at)) {
        Word *word = NEW(Word);
        *word = (Word){.text = at, .length = (int)(skip_lexeme(at) - at), .line = line};
        list_append(words, word);
        at += word->length;
    }
    return at;
}

/* With the lines that a backslash joins to it. */
static List source_words(const SourceFile *file, int line)
{
    List words = {0};
    for (; line <= file->lines.count; line++) {
        const char *text = file->lines.items[line - 1];
        const char *end = split_line(text, line, &words);
        if (end == text || end[-1] != '\\')
            break;
    }
    return words;
}

/* gcc breaks a line around a system macro or a _Pragma, with a marker that repeats its number. */
static List preprocessed_words(Location location)
{
    List words = {0};
    const char *marker = format("\n# %d \"", location.line);
    const char *at = split_line(location.token - (location.column - 1), location.line, &words);
    while (strncmp(at, marker, strlen(marker)) == 0) {
        at = strchrnul(at + 1, '\n');
        if (*at)
            at = split_line(at + 1, location.line, &words);
    }
    return words;
}

static int likeness(const Word *left, const Word *right)
{
    if (left->length != right->length || memcmp(left->text, right->text, (size_t)left->length) != 0)
        return 0;
    return starts_identifier(*left->text) ? WORD_WEIGHT : 1;
}

/* The weight of the heaviest common subsequence of every pair of tails, a row for each of 'output'. */
static int *weigh_tails(const List *output, const List *source)
{
    const size_t pitch = (size_t)source->count + 1;
    int *weights = calloc(((size_t)output->count + 1) * pitch, sizeof *weights);
    for (int i = output->count - 1; weights && i >= 0; i--) {
        int *row = weights + (size_t)i * pitch;
        const int *next = row + pitch;
        for (int j = source->count - 1; j >= 0; j--) {
            const int paired = next[j + 1] + likeness(output->items[i], source->items[j]);
            const int skipped = next[j] > row[j + 1] ? next[j] : row[j + 1];
            row[j] = paired > skipped ? paired : skipped;
        }
    }
    return weights;
}

/* The nearest name at or before 'position' that the preprocessor replaced. */
static const Word *macro_use(const List *source, int position)
{
    for (int j = position < source->count ? position : source->count - 1; j >= 0; j--) {
        const Word *word = source->items[j];
        if (!word->is_matched && starts_identifier(*word->text))
            return word;
    }
    return source->items[0];
}

/* Stored IR asks about every node of a line in turn, so the last line's work is kept. */
static const Alignment *alignment_at(const SourceFile *file, Location location)
{
    static Alignment last;
    const char *start = location.token - (location.column - 1);
    if (start != last.start) {
        free(last.weights);
        last = (Alignment){start, preprocessed_words(location), source_words(file, location.line), NULL};
        if ((long)last.output.count * last.source.count <= LARGEST_ALIGNMENT)
            last.weights = weigh_tails(&last.output, &last.source);
    }
    return &last;
}

static const Word *align(const Alignment *alignment, const char *token)
{
    const List *output = &alignment->output;
    const List *source = &alignment->source;
    const int *weights = alignment->weights;
    if (!weights)
        return source->items[0];
    FOR_EACH (Word, word, *source)
        word->is_matched = false;
    const size_t pitch = (size_t)source->count + 1;
    const Word *found = NULL;
    int gap = 0; /* just past the last pair before the token */
    for (int i = 0, j = 0; i < output->count && j < source->count && !found;) {
        const Word *ours = output->items[i];
        Word *theirs = source->items[j];
        const int *here = weights + (size_t)i * pitch + j;
        if (likeness(ours, theirs) && *here == here[pitch + 1] + likeness(ours, theirs)) {
            theirs->is_matched = true;
            if (ours->text <= token && token < ours->text + ours->length)
                found = theirs;
            else if (ours->text < token)
                gap = j + 1;
            i++;
            j++;
        } else if (*here == here[1]) {
            j++;
        } else {
            i++;
        }
    }
    if (found)
        return found;
    const Word *last = list_last(output);
    return last && token >= last->text + last->length ? list_last(source) : macro_use(source, gap);
}

/* Appends the bytes as a terminal should show them, and returns the width of the whole. */
static int display(const char *bytes, size_t length, Text *shown)
{
    static locale_t unicode;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t previous = uselocale(unicode);
    int column = 0;
    for (size_t at = 0; at < length;) {
        wchar_t character = 0;
        size_t size = mbrtowc(&character, bytes + at, length - at, &(mbstate_t){0});
        int width = wcwidth(character);
        if (size == 0 || size > length - at) {
            size = 1;
            width = 1;
        }
        if (width < 0) {
            width = character == '\t' ? TAB_STOP - column % TAB_STOP : 1;
            text_print(shown, "%*s", width, "");
        } else {
            text_append(shown, bytes + at, size);
        }
        column += width;
        at += size;
    }
    uselocale(previous);
    return column;
}

SourceLine find_source_line(Location location)
{
    SourceLine result = {.line = location.line, .column = location.column, .width = 1};
    const SourceFile *file = source_file(location.file);
    if (location.line < 1 || location.line > file->lines.count)
        return result;
    const char *text = file->lines.items[location.line - 1];
    const Alignment *alignment = location.token ? alignment_at(file, location) : NULL;
    if (alignment && alignment->source.count > 0) {
        const Word *word = align(alignment, location.token);
        text = file->lines.items[word->line - 1];
        result.line = word->line;
        result.column = display(text, (size_t)(word->text - text), &(Text){0}) + 1;
        result.width = display(word->text, (size_t)word->length, &(Text){0});
    }
    Text shown = {0};
    display(text, strlen(text), &shown);
    result.text = text_string(&shown);
    return result;
}

static int bracket_step(const char *text)
{
    return strchr("([", *text) ? 1 : strchr(")]", *text) ? -1 : 0;
}

/* The last token of the stretch, leaving out closing brackets that it did not open; NULL if it spans lines.
 */
static const char *last_token(const char *begin, int length)
{
    const char *last = NULL;
    int depth = 0;
    for (const char *at = begin; at < begin + length; at = skip_blanks(skip_lexeme(at))) {
        if (*at == '\n' || !*at)
            return NULL;
        depth += bracket_step(at);
        if (depth < 0)
            break;
        last = at;
    }
    return last;
}

const char *find_source_text(Location location, int length)
{
    const SourceFile *file = location.token ? source_file(location.file) : NULL;
    const char *end = file ? last_token(location.token, length) : NULL;
    if (!end || location.line < 1 || location.line > file->lines.count)
        return NULL;
    const Alignment *alignment = alignment_at(file, location);
    const List *words = &alignment->source;
    if (words->count == 0 || !alignment->weights)
        return NULL;
    const Word *first = align(alignment, location.token);
    const Word *last = align(alignment, end);
    const bool ends_in_macro = !last->is_matched;
    int depth = 0;
    for (int i = list_find(words, first); i < words->count && depth >= 0; i++) {
        const Word *word = words->items[i];
        const Word *next = i + 1 < words->count ? words->items[i + 1] : NULL;
        depth += bracket_step(word->text);
        const bool has_arguments = word == last && ends_in_macro && next && *next->text == '(';
        if (depth == 0 && i >= list_find(words, last) && !has_arguments)
            return word->line == first->line
                       ? copy_string(first->text, (size_t)(word->text + word->length - first->text))
                       : NULL;
    }
    return NULL;
}
