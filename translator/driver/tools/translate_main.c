/* gpcc-translate: the translator as a program. driver/translator_files.h says how it is called. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "driver/code_flags.h"
#include "driver/files.h"
#include "driver/link_data.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/translator_files.h"
#include "driver/words.h"
#include "frontend/frontend.h"
#include "support/arena.h"
#include "support/effort.h"
#include "translate.h"

/* Passes recurse over expressions, and a generated sum can have thousands of terms. */
enum {
    STACK_SIZE = 512 << 20
};

typedef struct {
    uint32_t needs;
    UnitSource source;
    Unit *unit;
} Input;

static List read_inputs(const char *path)
{
    const Text file = read_file(path);
    List records = {0};
    if (!split_records((Bytes){(const unsigned char *)file.bytes, file.length}, &records) ||
        records.count == 0)
        fail("'%s' is damaged", path);
    List inputs = {0};
    FOR_EACH (const Record, record, records) {
        Input *input = NEW(Input);
        input->needs = record->needs;
        if (!unpack_source(record, &input->source))
            fail("'%s' is damaged", path);
        list_append(&inputs, input);
    }
    return inputs;
}

static void parse(Input *input)
{
    Source *source = NEW(Source);
    *source = (Source){
        .path = input->source.path,
        .text = text_string(&input->source.text),
        .length = input->source.text.length,
        .language_flags = language_flags(&input->source.flags),
    };
    input->unit = parse_unit(source);
    if (!input->unit)
        return;
    input->unit->may_reassociate = may_reassociate(&input->source.flags);
    input->unit->may_fuse =
        is_word(last_match(&input->source.flags, "-ffp-contract=*"), "-ffp-contract=fast");
    input->unit->may_ignore_errno = may_ignore_errno(&input->source.flags);
    input->unit->complex_rules = complex_rules(&input->source.flags);
}

static TranslateOptions translate_options(const List *flags)
{
    const Options options = options_among(flags);
    return (TranslateOptions){
        .fallback = options.fallback,
        .no_residency = options.no_residency,
        .wraps = has_wrapping_integers(flags),
        .debug_lines = has_debug_lines(flags),
        .dump_ir = options.emit_ir,
        .has_companions = options.companions,
    };
}

static void write_translation(const Translation *translation, const char *stem, int number)
{
    const int needs = UNIT_USES_RUNTIME | (translation->has_open_loops ? UNIT_HAS_OPEN_LOOPS : 0) |
                      (translation->has_routines ? UNIT_HAS_ROUTINES : 0);
    write_string(format("%s%d" NEEDS_SUFFIX, stem, number), format("%d\n", needs));
    if (translation->host)
        write_string(format("%s%d" HOST_SUFFIX, stem, number), translation->host);
    if (translation->cuda) {
        write_string(format("%s%d" CUDA_SUFFIX, stem, number), translation->cuda);
        write_string(format("%s%d" KERNELS_SUFFIX, stem, number), join(&translation->kernel_names, "\n"));
    }
}

static bool translate(Input *input, const char *stem)
{
    configure_diagnostics(diagnostic_options(&input->source.flags));
    parse(input);
    const TranslateOptions options = translate_options(&input->source.flags);
    Translation translation = {0};
    if (!input->unit || !translate_unit(input->unit, &options, &translation))
        return false;
    write_translation(&translation, stem, 0);
    return true;
}

static bool finish(const List *inputs, const char *stem)
{
    List program = {0};
    configure_diagnostics((DiagnosticOptions){.hide_warnings = true}); /* compiling gave them already */
    FOR_EACH (Input, input, *inputs) {
        parse(input);
        if (!input->unit)
            return false;
        list_append(&program, input->unit);
    }

    bool succeeded = true;
    FOR_EACH (Input, input, *inputs) {
        if (!(input->needs & UNIT_HAS_OPEN_LOOPS))
            continue;
        configure_diagnostics(diagnostic_options(&input->source.flags));
        const TranslateOptions options = translate_options(&input->source.flags);
        Translation translation = {0};
        if (finish_unit(input->unit, &program, &options, &translation))
            write_translation(&translation, stem, input_index);
        else
            succeeded = false;
    }
    return succeeded;
}

static void *run(void *arguments)
{
    char *const *argv = arguments;
    const List inputs = read_inputs(argv[2]);
    const bool succeeded =
        is_word(argv[1], "unit") ? translate(list_at(&inputs, 0), argv[3]) : finish(&inputs, argv[3]);
    exit(succeeded && error_count() == 0 ? 0 : STATUS_ERROR);
}

int main(int argc, char **argv)
{
    if (argc != 4 || !matches(argv[1], "unit|finish"))
        fail("gpcc-translate is for gpcc's own use");
    read_effort_factor();
    setenv("LIBCLANG_NOTHREADS", "1", true); /* or libclang would parse on a small stack of its own */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    const int problem = pthread_create(&thread, &attributes, run, argv);
    if (problem)
        fail("cannot start the translator: %s", strerror(problem));
    return pthread_join(thread, NULL);
}
