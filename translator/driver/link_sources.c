/* An object does not say in which folder it was compiled, since then two builds of one tree would differ. So
   the link tries the folders near it. The checksum makes a wrong guess harmless. */
#include "driver/link_sources.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/process.h"
#include "driver/recipe.h"
#include "driver/words.h"
#include "support/arena.h"

enum {
    MAX_ATTEMPTS = 12, /* runs of the preprocessor for one file */
    MAX_ENTRIES = 20000,
    OPEN_FOLDERS = 16
};

typedef struct {
    const char *compiler;
    const Options *options;
} Context;

typedef struct {
    LinkSource *source;
    UnitSource note;
    const char *record_path, *folder_path; /* where the task leaves what it finds */
} Search;

static List walked; /* of char *; nftw passes no context */
static int entry_count;

static int note_folder(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status;
    if (kind == FTW_D && position->level > 0 && path[position->base] == '.')
        return FTW_SKIP_SUBTREE;
    if (kind == FTW_D)
        list_append(&walked, format("%s", path));
    return ++entry_count < MAX_ENTRIES ? FTW_CONTINUE : FTW_STOP;
}

/* Of char *: the link's own folder, then the object's and those above it. */
static List nearest_folders(const char *own, const char *object)
{
    List folders = {0};
    list_append(&folders, own);
    for (const char *folder = object; !is_word(folder, "/");) {
        folder = dirname(format("%s", folder));
        if (!is_word(folder, own))
            list_append(&folders, folder);
    }
    return folders;
}

/* Of char *: all of the smallest tree that holds both the link and the object, unless that is everything. */
static List folders_of_project(const char *own, const char *object)
{
    const char *root = own;
    while (!is_word(root, "/") && !starts_with(object, format("%s/", root)))
        root = dirname(format("%s", root));
    if (!is_word(root, "/"))
        nftw(root, note_folder, OPEN_FOLDERS, FTW_PHYS | FTW_ACTIONRETVAL);
    return walked;
}

static bool try_folders(const Search *search, const Context *context, const List *folders, int *attempts)
{
    FOR_EACH (const char, folder, *folders) {
        if (*attempts == MAX_ATTEMPTS || access(folder, X_OK) != 0)
            continue;
        enter_folder(folder);
        UnitSource found;
        const SourceState state = follow_recipe(&search->note, context->compiler, context->options, &found);
        *attempts += state == SOURCE_CHANGED;
        if (state != SOURCE_FOUND)
            continue;
        const Record record = make_record(&found, search->source->record.traits | UNIT_HOLDS_SOURCE);
        write_file(search->record_path, (const char *)record.whole.bytes, record.whole.size);
        write_string(search->folder_path, folder);
        return true;
    }
    return false;
}

static int search_for_source(const void *item, const void *context)
{
    const Search *search = item;
    const char *own = current_folder();
    char object[PATH_MAX];
    if (!realpath(search->source->unit->input->path, object))
        return SOURCE_MISSING;
    const List nearest = nearest_folders(own, object);
    int attempts = 0;
    if (try_folders(search, context, &nearest, &attempts))
        return SOURCE_FOUND;
    const List others = folders_of_project(own, object);
    if (try_folders(search, context, &others, &attempts))
        return SOURCE_FOUND;
    return attempts > 0 ? SOURCE_CHANGED : SOURCE_MISSING;
}

static const char *find_compiler(void)
{
    List command = {0};
    ADD_WORDS(&command, host_compiler(), "-print-prog-name=cc1");
    const Streams streams = {.output = scratch_path("compiler")};
    if (run_command(&command, streams) != 0)
        fail("'%s' cannot find its cc1", host_compiler());
    const Text name = read_file(streams.output);
    return copy_string(text_string(&name), strcspn(text_string(&name), "\n"));
}

static Search *begin_search(LinkedUnit *unit, const Options *options, int number)
{
    Search *search = NEW(Search);
    if (!unpack_source(&unit->record, &search->note))
        fail("gpcc's data in '%s' is damaged; compile it again", unit->origin);
    search->record_path = scratch_path(format("source-%d", number));
    search->folder_path = scratch_path(format("folder-%d", number));
    UnitSource held = search->note;
    held.flags = with_link_options(&held.flags, options);
    search->source = NEW(LinkSource);
    *search->source = (LinkSource){.unit = unit,
                                   .record = make_record(&held, unit->record.traits & ~UNIT_HOLDS_SOURCE),
                                   .wants_remarks = options_among(&held.flags).info};
    if (search->note.recipe.count == 0)
        search->source->problem = "it was not compiled straight from a file, or needs a plugin";
    else if (!(unit->record.traits & UNIT_IS_FIXED) &&
             unit->record.seal != seal_for(unit->object, &unit->record))
        search->source->problem = "another program has changed it since it was compiled";
    return search;
}

static void end_search(const Search *search, int status)
{
    LinkSource *source = search->source;
    if (status != SOURCE_FOUND) {
        source->problem =
            format(status == SOURCE_MISSING ? "'%s' is not to be found"
                                            : "'%s' or a header has changed since it was compiled",
                   search->note.path);
        return;
    }
    List records = {0};
    split_records(map_file(search->record_path), &records);
    source->record = *(const Record *)list_last(&records);
    const Text folder = read_file(search->folder_path);
    source->folder = text_string(&folder);
}

List find_link_sources(const List *units, const Options *options)
{
    List sources = {0};
    List searches = {0};
    FOR_EACH (LinkedUnit, unit, *units) {
        const Search *search = begin_search(unit, options, unit_index);
        list_append(&sources, search->source);
        if (!search->source->problem)
            list_append(&searches, search);
    }
    const Context context = {find_compiler(), options};
    const List processes = run_side_by_side(&searches, search_for_source, &context);
    FOR_EACH (const Process, process, processes)
        end_search(searches.items[process_index], process->status);
    return sources;
}
