#include "driver/libraries.h"

#include <string.h>

#include "driver/files.h"
#include "driver/process.h"
#include "driver/words.h"
#include "support/arena.h"

#define STATIC_OPTIONS "-Bstatic|-static|--static|-dn|-non_shared"

/* The value of "-Lx", "-L x", "--library-path=x" or "--library-path x" at this position, else "". */
static const char *option_value(const List *command, int position, const char *letter, const char *name)
{
    const char *word = command->items[position];
    if (is_word(word, letter) || is_word(word, name))
        return position + 1 < command->count ? command->items[position + 1] : "";
    if (starts_with(word, letter))
        return word + strlen(letter);
    const char *joined = format("%s=", name);
    return starts_with(word, joined) ? word + strlen(joined) : "";
}

static void add_folder(LibrarySearch *search, const char *folder)
{
    static const char *const root_prefixes[] = {"=", "$SYSROOT"};
    const char *option = last_match(search->command, "--sysroot=*");
    const char *root = *option ? strchr(option, '=') + 1 : "";
    for (size_t i = 0; i < COUNT_OF(root_prefixes); i++)
        if (starts_with(folder, root_prefixes[i]))
            folder = format("%s%s", root, folder + strlen(root_prefixes[i]));
    list_append(&search->folders, folder);
}

LibrarySearch start_library_search(const List *command)
{
    LibrarySearch search = {.command = command};
    for (int i = 1; i < command->count; i++) {
        const char *folder = option_value(command, i, "-L", "--library-path");
        if (*folder)
            add_folder(&search, folder);
    }
    return search;
}

/* GNU ld's are in the script that it prints. lld has none, and gcc passes all of gold's with -L. */
static void add_linker_folders(LibrarySearch *search)
{
    static const char keyword[] = "SEARCH_DIR(\"";
    List question = {0};
    ADD_WORDS(&question, search->command->items[0], "--verbose");
    FOR_EACH (const char, word, *search->command)
        if (starts_with(word, "-fuse-ld="))
            list_append(&question, word);
    const Streams streams = {.output = scratch_path("script.ld"), .errors = "/dev/null"};
    wait_for(start_process(&question, streams));

    const Text script = read_file(streams.output);
    for (const char *at = strstr(text_string(&script), keyword); at; at = strstr(at, keyword)) {
        at += strlen(keyword);
        add_folder(search, copy_string(at, strcspn(at, "\"")));
    }
}

/* NULL after the last. */
static const char *folder_at(LibrarySearch *search, int number)
{
    if (number == search->folders.count && !search->has_asked_linker) {
        search->has_asked_linker = true;
        add_linker_folders(search);
    }
    return number < search->folders.count ? search->folders.items[number] : NULL;
}

const char *archive_named_at(LibrarySearch *search, int position)
{
    const char *name = option_value(search->command, position, "-l", "--library");
    if (!*name)
        return NULL;
    /* With a static option anywhere, assume that it holds here. An archive that the linker passes over adds
       nothing, because none of its units is found in the output. */
    const bool prefers_shared = name[0] != ':' && !has_match(search->command, STATIC_OPTIONS);
    const char *file_name = name[0] == ':' ? name + 1 : format("lib%s.a", name);
    for (int i = 0; folder_at(search, i); i++) {
        const char *folder = folder_at(search, i);
        if (prefers_shared && file_exists(format("%s/lib%s.so", folder, name)))
            return NULL;
        const char *path = format("%s/%s", folder, file_name);
        if (file_exists(path))
            return path;
    }
    return NULL;
}
