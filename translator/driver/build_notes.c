/* A note is a list of strings, each ended by a NUL: the heading, the folder, our options, and cc1's command.
 */
#include "driver/build_notes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/words.h"

static const char heading[] = "gpcc build note, version 1";

static const char *value_of(const List *command, const char *option)
{
    for (int i = command->count - 2; i > 0; i--)
        if (is_word(command->items[i], option))
            return command->items[i + 1];
    return "";
}

/* As gcc names the files that it writes beside its output. */
static const char *side_file(const CompilerCall *call)
{
    const char *base = value_of(&call->original, "-dumpbase");
    const char *extension = value_of(&call->original, "-dumpbase-ext");
    const size_t length = strlen(base) - (ends_with(base, extension) ? strlen(extension) : 0);
    return format("%s%.*s" BUILD_NOTE_SUFFIX, value_of(&call->original, "-dumpdir"), (int)length, base);
}

void write_build_note(const CompilerCall *call, const Options *options)
{
    const bool has_coverage = is_word(last_match(&call->original, "-f*test-coverage"), "-ftest-coverage") &&
                              !has_match(&call->original, "-fsyntax-only");
    if (!(options->suggest || has_coverage) || !is_ordinary_file(call->input))
        return;
    List words = {0};
    ADD_WORDS(&words, heading, current_folder());
    list_extend(&words, &options->words);
    list_extend(&words, &call->original);
    Text note = {0};
    FOR_EACH (const char, word, words)
        text_append(&note, word, strlen(word) + 1);
    write_file(options->suggest ? format("%s/%d" BUILD_NOTE_SUFFIX, getenv("TMPDIR"), getpid())
                                : side_file(call),
               note.bytes, note.length);
}

BuildNote read_build_note(const char *path)
{
    const Text text = read_file(path);
    const char *bytes = text_string(&text);
    List words = {0};
    for (size_t at = 0; at < text.length; at += strlen(bytes + at) + 1)
        list_append(&words, bytes + at);

    BuildNote note = {0};
    const bool is_ours = words.count > 2 && is_word(bytes, heading) && bytes[text.length - 1] == '\0';
    int next = 2;
    while (is_ours && next < words.count && take_option(&note.options, words.items[next]))
        next++;
    if (!is_ours || next == words.count || !matches(words.items[next], "cc1|*/cc1"))
        fail("'%s' is damaged, or from another version of gpcc; delete it, and build again", path);
    note.folder = words.items[1];
    note.call = parse_compiler_call(&(List){.items = words.items + next, .count = words.count - next});
    return note;
}
