#include "driver/recipe.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/code_flags.h"
#include "driver/files.h"
#include "driver/lines.h"
#include "driver/pragmas.h"
#include "driver/process.h"
#include "driver/words.h"
#include "support/arena.h"

/* In a note, it stands for the folder that -ffile-prefix-map is to keep out of the object. */
#define HIDDEN_FOLDER "\001"

List preprocess_command(const CompilerCall *call)
{
    List command = list_copy(&call->preprocess);
    ADD_WORDS(&command, "-E", "-w", "-g0"); /* -g3 would leave the macros' definitions in the text */
    return command;
}

/* It is from gcc 15 on. The text does not tell, yet 'auto x = 0.5' is an int in older dialects. */
static bool defaults_to_c23(const CompilerCall *call)
{
    const char *question = scratch_path("dialect.c");
    const char *answer = scratch_path("dialect.i");
    write_string(question, "#if __STDC_VERSION__ > 201710\nyes\n#endif\n");
    List command = {0};
    ADD_WORDS(&command, call->original.items[0], "-quiet", "-nostdinc", "-E", "-P", question, "-o", answer);
    if (run_command(&command, (Streams){0}) != 0)
        fail("cannot find out gcc's default dialect; name one with '-std='");
    const Text text = read_file(answer);
    return strstr(text_string(&text), "yes") != NULL;
}

/* It leaves out the names in line markers, which differ with the folder of a build. */
static const char *checksum_of_text(const Text *text)
{
    Text plain = {0};
    for (Line line = {0}; next_line(text, &line);) {
        LineMarker marker;
        if (*line.begin == '#' && parse_line_marker(line, &marker))
            text_line(&plain, "# %ld %d", marker.number, marker.is_system);
        else
            append_line(&plain, line);
    }
    return format("%016" PRIx64, checksum_of((Bytes){(const unsigned char *)plain.bytes, plain.length}));
}

static void add_own_options(List *flags, const Options *options)
{
    FOR_EACH (const char, word, options->words)
        if (!is_word(word, OPTION_VERBOSE))
            list_append(flags, word);
}

UnitSource describe_source(const CompilerCall *call, const Options *options, const Text *text)
{
    UnitSource source = {.path = is_word(call->input, "-") ? "<stdin>" : call->input,
                         .checksum = checksum_of_text(text),
                         .flags = list_copy(&call->code_flags),
                         .text = *text};
    /* The translator cannot ask gcc, so its defaults are spelled out. */
    if (!has_match(&call->code_flags, "-ffp-contract=*"))
        list_append(&source.flags, may_fuse(&call->code_flags) ? "-ffp-contract=fast" : "-ffp-contract=off");
    if (!has_match(&call->code_flags, "-std=*|-ansi") && defaults_to_c23(call))
        list_append(&source.flags, "-std=gnu2x");
    FOR_EACH (const char, flag, call->message_flags)
        if (matches(flag, "-w|-f*diagnostics-show-caret"))
            list_append(&source.flags, flag);
    add_own_options(&source.flags, options);
    return source;
}

/* In a shape, 'a' is a letter and '9' a digit or a space. */
static bool has_shape(const char *text, const char *shape)
{
    for (; *shape; text++, shape++) {
        const unsigned char byte = (unsigned char)*text;
        if (*shape == 'a' ? !isalpha(byte) : *shape == '9' ? !isdigit(byte) && byte != ' ' : *text != *shape)
            return false;
    }
    return true;
}

/* Of Line: the literals that look as if __DATE__ or __TIME__ made them, inside their quotes. */
static List find_dates(const Text *text)
{
    static const char *const shapes[] = {"\"aaa 99 9999\"", "\"99:99:99\""};
    List dates = {0};
    for (const char *at = strchr(text_string(text), '"'); at; at = strchr(at + 1, '"'))
        for (size_t i = 0; i < COUNT_OF(shapes); i++)
            if (has_shape(at, shapes[i]))
                list_append(&dates, arena_copy(&(Line){at + 1, at + strlen(shapes[i]) - 1}, sizeof(Line)));
    return dates;
}

static void restore_dates(Text *text, const List *originals)
{
    const List dates = find_dates(text);
    FOR_EACH (const Line, date, dates) {
        const size_t length = (size_t)(date->end - date->begin);
        if (date_index < originals->count && strlen(originals->items[date_index]) == length)
            memcpy(text->bytes + (date->begin - text->bytes), originals->items[date_index], length);
    }
}

/* NULL if the flags map no absolute folder. */
static const char *mapped_folder(const List *flags)
{
    const char *flag = last_match(flags, "-ffile-prefix-map=/?*=*|-fdebug-prefix-map=/?*=*");
    const char *folder = *flag ? strchr(flag, '=') + 1 : NULL;
    return folder ? copy_string(folder, (size_t)(strrchr(folder, '=') - folder)) : NULL;
}

static const char *replaced(const char *word, const char *old, const char *new)
{
    const char *at = old ? strstr(word, old) : NULL;
    return at ? format("%.*s%s%s", (int)(at - word), word, new, replaced(at + strlen(old), old, new)) : word;
}

static List words_in_variable(const char *name)
{
    const char *text = getenv(name);
    return split_words(text ? text : "");
}

/* A link must not load what an object names. */
static bool is_repeatable(const List *words)
{
    return !has_match(words, "-|-fplugin*");
}

UnitSource note_source(const CompilerCall *call, const Options *options, const Text *text)
{
    const char *hidden = mapped_folder(&call->preprocess);
    UnitSource note = {.path = replaced(call->input, hidden, HIDDEN_FOLDER),
                       .checksum = checksum_of_text(text)};
    add_own_options(&note.flags, options);
    if (options->writes_assembly || !is_repeatable(&call->preprocess))
        return note;
    FOR_EACH (const char, word, call->preprocess)
        if (word_index > 0 && !matches(word, "-W*|-f*diagnostics-*"))
            list_append(&note.recipe, replaced(word, hidden, HIDDEN_FOLDER));
    note.assembler_flags = words_in_variable("COLLECT_AS_OPTIONS");
    const List dates = find_dates(text);
    FOR_EACH (const Line, date, dates)
        list_append(&note.dates, line_string(*date));
    return note;
}

uint32_t traits_of_call(const CompilerCall *call)
{
    const char *patterns = "-fprofile-*|-fauto-profile*|-fbranch-probabilities|-ftest-coverage|-gsplit-dwarf";
    return has_match(&call->original, patterns) ? UNIT_IS_FIXED : 0;
}

SourceState follow_recipe(const UnitSource *note, const char *compiler, const Options *options,
                          UnitSource *found)
{
    const List link_flags = words_in_variable("COLLECT_GCC_OPTIONS");
    const char *hidden = mapped_folder(&link_flags) ? mapped_folder(&link_flags) : current_folder();
    if (!is_repeatable(&note->recipe) || !is_ordinary_file(replaced(note->path, HIDDEN_FOLDER, hidden)))
        return SOURCE_MISSING;
    List words = {0};
    list_append(&words, compiler);
    FOR_EACH (const char, word, note->recipe)
        list_append(&words, replaced(word, HIDDEN_FOLDER, hidden));
    const CompilerCall call = parse_compiler_call(&words);
    const List command = preprocess_command(&call);
    const Streams streams = {"/dev/null", scratch_path("again.i"), "/dev/null"};
    if (!call.input || wait_for(start_process(&command, streams)) != 0)
        return SOURCE_CHANGED;

    Text text = read_file(streams.output);
    text = expand_clause_macros(&text, &call);
    restore_dates(&text, &note->dates);
    if (!is_word(checksum_of_text(&text), note->checksum))
        return SOURCE_CHANGED;
    const List all_flags = with_link_options(&note->flags, options);
    const Options all = options_among(&all_flags);
    *found = describe_source(&call, &all, &text);
    found->recipe = call.preprocess;
    found->assembler_flags = note->assembler_flags;
    return SOURCE_FOUND;
}

List flags_to_compile(const UnitSource *found)
{
    List flags = parse_compiler_call(&found->recipe).code_flags;
    FOR_EACH (const char, word, found->recipe)
        if (matches(word, "-flto*|--param*") ||
            (word_index > 0 && is_word(found->recipe.items[word_index - 1], "--param")))
            list_append(&flags, word);
    FOR_EACH (const char, word, found->assembler_flags)
        ADD_WORDS(&flags, "-Xassembler", word);
    return flags;
}
