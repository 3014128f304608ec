/* gpcc --suggest: gathers the program's text and the counts of its run, for the translator to judge. */
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/build_notes.h"
#include "driver/files.h"
#include "driver/pragmas.h"
#include "driver/process.h"
#include "driver/steps.h"
#include "driver/translator_files.h"
#include "driver/words.h"
#include "support/arena.h"
#include "support/intern.h"

/* Of char *: where to look for build notes and counts. */
static List named_folders(const CommandLine *line)
{
    List folders = {0};
    FOR_EACH (const char, path, line->other_inputs) {
        struct stat status;
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            list_append(&folders, path);
        else if (line->c_files.count == 0)
            fail("'%s' is neither a C file nor a folder", path);
    }
    if (folders.count == 0)
        list_append(&folders, ".");
    return folders;
}

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* Of char *: absolute paths, each once, in the order of their names. */
static List files_below(const List *folders, const char *suffix)
{
    List roots = list_copy(folders), paths = {0};
    list_append(&roots, NULL);
    FTS *tree =
        fts_open((char *const *)roots.items, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    if (!tree)
        fail("cannot search for '%s' files: %s", suffix, strerror(errno));
    for (const FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree))
        if (entry->fts_info == FTS_F && ends_with(entry->fts_name, suffix))
            list_add_unique(&paths, intern(path_from(current_folder(), entry->fts_path)));
    fts_close(tree);
    return paths;
}

static Record preprocess_again(const BuildNote *note)
{
    const char *home = current_folder(), *path = scratch_path("preprocessed");
    enter_folder(note->folder);
    List command = list_copy(&note->call.preprocess);
    ADD_WORDS(&command, "-E", "-w", "-g0");
    if (run_command(&command, (Streams){.output = path}) != 0)
        exit(STATUS_ERROR);
    const Text text = read_file(path);
    UnitSource source = {.path = note->call.input,
                         .checksum = "",
                         .flags = list_copy(&note->call.code_flags),
                         .text = expand_clause_macros(&text, &note->call)};
    list_extend(&source.flags, &note->options.words);
    enter_folder(home);
    return make_record(&source, UNIT_HOLDS_SOURCE);
}

/* Of Record. Files that have since been deleted, such as a build system's probes, are left out. */
static List gather_sources(const List *folders, List *words)
{
    const List notes = files_below(folders, BUILD_NOTE_SUFFIX);
    List records = {0}, sources = {0};
    FOR_EACH (const char, path, notes) {
        const BuildNote note = read_build_note(path);
        const char *source = intern(path_from(note.folder, note.call.input));
        if (!is_ordinary_file(source) || !list_add_unique(&sources, source))
            continue;
        const Record record = preprocess_again(&note);
        list_append(&records, arena_copy(&record, sizeof record));
        list_append(words, note.folder);
    }
    return records;
}

/* Each gcc has a gcov of its own version: gcov-11 reads what gcc-11's programs write. */
static const char *gcov_program(void)
{
    const char *compiler = host_compiler();
    const char *slash = strrchr(compiler, '/');
    const char *name = strstr(slash ? slash : compiler, "gcc");
    return name ? format("%.*sgcov%s", (int)(name - compiler), compiler, name + strlen("gcc")) : "gcov";
}

static void gather_counts(const List *folders, List *words)
{
    const List counts = files_below(folders, ".gcda");
    FOR_EACH (const char, path, counts) {
        List command = {0};
        ADD_WORDS(&command, gcov_program(), "--json-format", "--stdout", path);
        const Streams streams = {.output = translated_path(path_index, COUNTS_SUFFIX),
                                 .errors = scratch_path("gcov.log")};
        if (wait_for(start_process(&command, streams)) != 0) {
            show_file(streams.errors, stderr);
            fail("'%s' cannot read '%s'; delete that file, and run the program again", gcov_program(), path);
        }
        list_append(words, path);
    }
}

int run_suggest(const CommandLine *line, const List *gcc_command)
{
    if (line->stops_early)
        fail("'--suggest' compiles nothing; build the program with '--coverage', run it, and then run 'gpcc "
             "--suggest'");
    if (line->output && matches(line->output, "*.c|*.h|*.i"))
        fail("the patch would overwrite '%s'; name another file after '-o'", line->output);
    const List folders = named_folders(line);
    List note_folders = folders, words = {0};
    if (line->c_files.count > 0) {
        if (run_command(gcc_command, (Streams){0}) != 0)
            return STATUS_ERROR;
        note_folders = (List){0};
        list_append(&note_folders, scratch_path(""));
    }
    const List records = gather_sources(&note_folders, &words);
    if (records.count == 0)
        fail("found no file that gpcc has compiled with '--coverage'; build the program so, or name its C "
             "files");
    gather_counts(&folders, &words);

    const List command = translator_command("suggest", &records, &words);
    const int status = run_command(&command, (Streams){0});
    if (status == 0) {
        const Text patch = read_file(translated_path(0, PATCH_SUFFIX));
        write_file(line->output ? line->output : "-", text_string(&patch), patch.length);
    }
    return status;
}
