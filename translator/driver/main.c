/* The gpcc command.

   It hands the user's command line to gcc together with '-wrapper gpcc', so gcc names every file and
   plans every step, and starts each step through a second gpcc. That one stands in for the C compiler,
   the assembler and the linker, and lets any other program run as it is. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/command_line.h"
#include "driver/files.h"
#include "driver/pragmas.h"
#include "driver/process.h"
#include "driver/steps.h"
#include "driver/words.h"

/* Set for everything that gpcc starts. */
#define NESTING_VARIABLE "GPCC_IS_RUNNING"

static bool any_file_is_marked(const CommandLine *line)
{
    FOR_EACH (const char, path, line->c_files) {
        if (!is_ordinary_file(path))
            continue;
        List command = {0};
        ADD_WORDS(&command, host_compiler(), "-D__GPCC__");
        list_extend(&command, &line->preprocess_flags);
        ADD_WORDS(&command, "-E", "-w", "-x", "c", path);
        const Streams streams = {.output = scratch_path("survey.i"), .errors = "/dev/null"};
        wait_for(start_process(&command, streams));
        const Text text = read_file(streams.output);
        if (has_marks(&text, &line->options))
            return true;
    }
    return false;
}

/* A plan makes no objects in which the link step could look. */
static void survey_files(CommandLine *line)
{
    if (line->options.plan && !line->options.disabled && !line->stops_early && any_file_is_marked(line))
        take_option(&line->options, OPTION_MARKED);
}

static const char *wrapper_argument(const Options *options)
{
    /* gcc splits the argument at commas, so a path that has one needs another name. */
    const char *self = strchr(own_executable(), ',') ? format("/proc/%d/exe", getpid()) : own_executable();
    List words = {0};
    ADD_WORDS(&words, self, OPTION_STEP);
    list_extend(&words, &options->words);
    ADD_WORDS(&words, "--");
    return join(&words, ",");
}

static List gcc_command(const CommandLine *line)
{
    List command = {0};
    ADD_WORDS(&command, host_compiler(), "-D__GPCC__");
    FOR_EACH (const char, word, line->gcc_words)
        /* Under -pipe, gcc would start the assembler without the wrapper. */
        if (!is_word(word, "-pipe") && !(line->options.suggest && list_contains(&line->other_inputs, word)))
            list_append(&command, word);
    if (!line->has_inputs)
        return command;
    /* A device of gcc's own would hold copies of the data, of which ours know nothing. */
    if (line->options.marks_openmp || line->options.marks_openacc)
        ADD_WORDS(&command, "-foffload=disable");
    ADD_WORDS(&command, "-pass-exit-codes", "-wrapper", wrapper_argument(&line->options));
    if (emits_text(&line->options) || line->options.suggest)
        ADD_WORDS(&command, "-fsyntax-only");
    else if (!line->stops_early && line->has_link_inputs)
        ADD_WORDS(&command, "-Xlinker", LINK_MARKER);
    return fit_command(&command);
}

/* The steps write the text to stdout. It reaches its destination only when all of them succeeded. */
static int emit_text(const CommandLine *line, const List *command)
{
    const char *destination = line->output ? line->output : "-";
    if (line->c_files.count == 0)
        fail("no C file to translate");
    FOR_EACH (const char, path, line->c_files)
        if (is_same_file(path, destination))
            fail("input file '%s' is the same as output file", path);

    const char *held = scratch_path("text");
    const int status = run_command(command, (Streams){.output = held});
    /* The IR up to a failure is what explains it. */
    if (status == 0 || (line->options.emit_ir && !line->output)) {
        const Text text = read_file(held);
        write_file(destination, text_string(&text), text.length);
    }
    return status;
}

/* Build systems know gcc by the words that it prints, so they follow ours. */
static _Noreturn void print_version(void)
{
    puts("gpcc " GPCC_VERSION);
    fflush(stdout);
    List command = {0};
    ADD_WORDS(&command, host_compiler(), "--version");
    become(&command);
}

static int run_driver(const List *words)
{
    if (getenv(NESTING_VARIABLE))
        fail("'%s' is gpcc itself; set GPCC_CC to a real gcc", host_compiler());
    setenv(NESTING_VARIABLE, "1", true);

    const List expanded = expand_response_files(words);
    CommandLine line = parse_command_line(&expanded);
    configure_diagnostics(diagnostic_options(&line.gcc_words));
    if (line.options.help) {
        print_help();
        return 0;
    }
    if (line.options.version)
        print_version();

    guard_against_interruption();
    /* An interrupted gcc deletes its temporary files while its children may still be making them. */
    if (line.has_inputs)
        setenv("TMPDIR", scratch_path(""), true);
    survey_files(&line);
    const List command = gcc_command(&line);
    if (line.options.suggest)
        return run_suggest(&line, &command);
    if (emits_text(&line.options) && !line.options.plan)
        return emit_text(&line, &command);
    return run_command(&command, (Streams){0});
}

/* g++ would pass over our pragmas in silence, and the user would wonder why nothing is faster. */
static void warn_of_pragmas_in_cxx(const List *command)
{
    FOR_EACH (const char, word, *command) {
        if (!matches(word, "*.cc|*.cpp|*.cxx|*.C") || !is_ordinary_file(word))
            continue;
        const Text text = read_file(word);
        if (has_gp_pragma(&text))
            warning((Location){.file = word},
                    "gp pragmas are ignored in C++; move the marked loops to a C file");
        return;
    }
}

/* The words are OPTION_STEP, our options, "--", and the command that gcc wants to run. */
static int run_step(const List *words)
{
    end_with_parent();
    Options options = {0};
    int next = 1;
    while (next < words->count && take_option(&options, words->items[next]))
        next++;
    if (next + 1 >= words->count)
        fail("'" OPTION_STEP "' is for gpcc's own use");
    const List given = {.items = words->items + next + 1, .count = words->count - next - 1};
    configure_diagnostics(diagnostic_options(&given));
    guard_against_interruption();
    if (options.verbose)
        echo_commands();

    if (matches(given.items[0], "cc1|*/cc1")) {
        const List command = expand_response_files(&given);
        return run_compile_step(&command, &options);
    }
    if (matches(given.items[0], "*collect2|ld|*/ld")) {
        const List command = expand_response_files(&given);
        if (has_match(&command, LINK_MARKER))
            return run_link_step(&command, &options);
    }
    if (matches(given.items[0], "as|*/as|*-as") && !options.plan && !options.disabled)
        return run_assemble_step(&given);
    if (matches(given.items[0], "*/cc1plus") && !options.disabled)
        warn_of_pragmas_in_cxx(&given);
    if (!options.plan)
        become(&given);
    print_command(&given);
    return 0;
}

int main(int argc, char **argv)
{
    const List words = {.items = (void **)argv + 1, .count = argc - 1};
    return argc > 1 && is_word(argv[1], OPTION_STEP) ? run_step(&words) : run_driver(&words);
}
