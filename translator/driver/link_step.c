/* Stands in for the linker. Where objects hold marked loops it adds the runtime, and where those loops
   call into other files it first finishes them, from the source that the objects carry. */
#include <stdlib.h>
#include <string.h>

#include "driver/code_flags.h"
#include "driver/files.h"
#include "driver/link_inputs.h"
#include "driver/module.h"
#include "driver/object_file.h"
#include "driver/process.h"
#include "driver/steps.h"
#include "driver/translator_files.h"
#include "driver/words.h"
#include "support/arena.h"

/* Under -nostdlib, the user's own '-lc' comes before the runtime, which is too early for it. */
static bool ends_with_c_library(const List *command)
{
    for (int i = command->count - 1; i >= 0 && !is_word(command->items[i], LINK_MARKER); i--)
        if (is_word(command->items[i], "-lc"))
            return true;
    return false;
}

static List runtime_inputs(const List *command)
{
    List words = {0};
    ADD_WORDS(&words, "--push-state", "--no-whole-archive", installed_path("lib/libgpcc.a"));
    ADD_WORDS(&words, "--as-needed", "-lm", "-ldl", "-lpthread");
    if (!ends_with_c_library(command))
        ADD_WORDS(&words, "-lgcc", "-lc");
    ADD_WORDS(&words, "--pop-state");
    return words;
}

static List with_inputs(const List *command, const List *inputs)
{
    List result = {0};
    FOR_EACH (const char, word, *command) {
        if (is_word(word, LINK_MARKER))
            list_extend(&result, inputs);
        else
            list_append(&result, word);
    }
    return result;
}

static uint32_t combined_needs(const List *units)
{
    uint32_t needs = 0;
    FOR_EACH (const LinkedUnit, unit, *units)
        needs |= unit->record.needs;
    return needs;
}

/* Only the linker knows which members of an archive it takes, so it links once just to tell us. */
static Bytes identities_after_trial(const List *command)
{
    const List runtime = runtime_inputs(command);
    List trial = with_inputs(command, &runtime);
    ADD_WORDS(&trial, "-o", scratch_path("trial"));
    trial = fit_command(&trial);
    Process *process =
        start_process(&trial, (Streams){.output = "/dev/null", .errors = scratch_path("trial.log")});
    if (wait_for(process) != 0)
        exit(wait_and_report(process));
    return find_section(map_file(scratch_path("trial")), IDENTITY_SECTION);
}

static bool holds_identity(Bytes identities, uint64_t identity)
{
    for (size_t offset = 0; offset + sizeof identity <= identities.size; offset += sizeof identity)
        if (memcmp(identities.bytes + offset, &identity, sizeof identity) == 0)
            return true;
    return false;
}

static bool has_twin(const List *units, const LinkedUnit *unit)
{
    FOR_EACH (const LinkedUnit, other, *units)
        if (other->record.identity == unit->record.identity)
            return true;
    return false;
}

/* The units with open loops or routines that end up in the program, each once. */
static List units_to_read(const List *units, const List *command)
{
    List chosen = {0};
    Bytes identities = {0};
    bool has_tried = false;
    FOR_EACH (const LinkedUnit, unit, *units) {
        if (!(unit->record.needs & UNIT_CARRIES_SOURCE) || has_twin(&chosen, unit))
            continue;
        if (unit->is_in_archive && !has_tried) {
            identities = identities_after_trial(command);
            has_tried = true;
        }
        if (!unit->is_in_archive || holds_identity(identities, unit->record.identity))
            list_append(&chosen, unit);
    }
    return chosen;
}

/* A unit keeps the flags that it was compiled with. The link's own options add to them. */
static UnitSource *source_of(const LinkedUnit *unit, const Options *options)
{
    UnitSource *source = NEW(UnitSource);
    if (!unpack_source(&unit->record, source))
        fail("gpcc's data in '%s' is damaged; compile it again", unit->origin);
    list_extend(&source->flags, &options->words);
    return source;
}

static const char *compile_finished_loops(int number, const UnitSource *source)
{
    const Text host = complete_host_code(number, source);
    const char *path = translated_path(number, "-host.i");
    const char *object = translated_path(number, ".o");
    write_file(path, host.bytes, host.length);
    const List flags = gcc_flags(&source->flags);
    List command = {0};
    ADD_WORDS(&command, host_compiler(), "-c", "-w", path, "-o", object);
    list_extend(&command, &flags);
    Process *process = start_process(&command, (Streams){.errors = translated_path(number, ".log")});
    if (wait_for(process) != 0)
        reject_generated_code("host code", source, process->streams.errors);
    return object;
}

/* Returns the paths of new objects. */
static List finish_open_loops(const List *units, const Options *options)
{
    List sources = {0};
    List records = {0};
    FOR_EACH (const LinkedUnit, unit, *units) {
        list_append(&sources, source_of(unit, options));
        const Record record = make_record(list_last(&sources), unit->record.needs);
        list_append(&records, arena_copy(&record, sizeof record));
    }
    const List command = translator_command("finish", &records);
    const int status = run_command(&command, (Streams){0});
    if (status != 0)
        exit(status);

    List objects = {0};
    FOR_EACH (const UnitSource, source, sources)
        if (file_exists(translated_path(source_index, HOST_SUFFIX)))
            list_append(&objects, compile_finished_loops(source_index, source));
    return objects;
}

static List added_inputs(const List *command, const Options *options)
{
    List inputs = {0};
    if (has_match(command, "-r|--relocatable"))
        return inputs; /* the records pass into the output, for the final link */
    List units = find_linked_units(command);
    if (!(combined_needs(&units) & UNIT_USES_RUNTIME) && !options->marked)
        return inputs;

    if ((combined_needs(&units) & UNIT_HAS_OPEN_LOOPS) && !options->plan) {
        remove_output(link_output(command)); /* as a failing linker would, should we fail */
        units = units_to_read(&units, command);
        if (combined_needs(&units) & UNIT_HAS_OPEN_LOOPS)
            inputs = finish_open_loops(&units, options);
    }
    const List runtime = runtime_inputs(command);
    list_extend(&inputs, &runtime);
    return inputs;
}

int run_link_step(const List *command, const Options *options)
{
    const List inputs = added_inputs(command, options);
    List link = with_inputs(command, &inputs);
    if (options->plan) {
        print_command(&link);
        return 0;
    }
    link = fit_command(&link);
    remove_if_interrupted(link_output(command));
    return run_command(&link, (Streams){0});
}
