/* Stands in for the linker. Where objects hold marked loops it adds the runtime, and first translates again
   the files that those loops call, or that run between them. */
#include <stdlib.h>

#include "driver/files.h"
#include "driver/link_inputs.h"
#include "driver/link_jobs.h"
#include "driver/process.h"
#include "driver/steps.h"
#include "driver/words.h"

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

static uint32_t combined_traits(const List *units)
{
    uint32_t traits = 0;
    FOR_EACH (const LinkedUnit, unit, *units)
        traits |= unit->record.traits;
    return traits;
}

/* Only the linker knows which members of an archive it takes, so it links once just to tell us. */
static List units_taken(const List *units, const List *command)
{
    bool has_archives = false;
    FOR_EACH (const LinkedUnit, unit, *units)
        has_archives |= unit->member != NULL;
    if (!has_archives)
        return *units;
    const List runtime = runtime_inputs(command);
    List trial = with_inputs(command, &runtime);
    ADD_WORDS(&trial, "-t", "-t", "-o", scratch_path("trial"));
    trial = fit_command(&trial);
    const Streams streams = {.output = scratch_path("trial.out"), .errors = scratch_path("trial.log")};
    Process *process = start_process(&trial, streams);
    if (wait_for(process) != 0)
        exit(wait_and_report(process));
    const Text trace = read_file(streams.output);
    return units_in_trace(units, &trace);
}

static bool may_call_across_files(const List *units)
{
    const uint32_t traits = combined_traits(units);
    return (traits & UNIT_HAS_OPEN_LOOPS) || ((traits & UNIT_IS_MARKED) && units->count > 1);
}

static List complete_command(const List *given, const Options *options)
{
    List command = list_copy(given);
    List inputs = {0};
    if (has_match(&command, "-r|--relocatable"))
        return with_inputs(&command, &inputs); /* the records pass into the output, for the final link */
    List units = find_linked_units(&command);
    if (!(combined_traits(&units) & UNIT_IS_MARKED) && !options->marked)
        return with_inputs(&command, &inputs);

    const bool is_closed = links_nothing_else(&command, &units);
    LinkResult result = {.ends_unseen = units.count == 1 && (combined_traits(&units) & UNIT_ENDS_UNSEEN)};
    if (may_call_across_files(&units) && !options->plan) {
        remove_output(output_named_in(&command)); /* as a failing linker would, should we fail */
        const List taken = units_taken(&units, &command);
        if (may_call_across_files(&taken))
            result = run_link_jobs(&taken, &command, options);
        replace_inputs(&command, &taken);
    }
    inputs = result.objects;
    if (is_closed && result.ends_unseen)
        ADD_WORDS(&inputs, "-u", "gpcc_ends_unseen");
    const List runtime = runtime_inputs(&command);
    list_extend(&inputs, &runtime);
    return with_inputs(&command, &inputs);
}

int run_link_step(const List *command, const Options *options)
{
    List link = complete_command(command, options);
    if (options->plan) {
        print_command(&link);
        return 0;
    }
    link = fit_command(&link);
    remove_if_interrupted(output_named_in(command));
    return run_command(&link, (Streams){0});
}
