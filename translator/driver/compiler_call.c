#include "driver/compiler_call.h"

#include <sys/stat.h>

#include "driver/files.h"
#include "driver/words.h"

/* Who receives an option. */
enum {
    PREPROCESS = 1,
    DIAGNOSE = 2,
    COMPILE = 4,
    CODE = 8,
    MESSAGES = 16,
    ALL_RUNS = PREPROCESS | DIAGNOSE | COMPILE
};

typedef struct {
    const char *patterns;
    bool takes_next_word;
    int receivers;
} CompilerOption;

/* The first row that matches counts. */
static const CompilerOption compiler_options[] = {
    {"-o|--output-pch|--output-pch=", true, 0},
    {"--output-pch=*", false, 0},
    {"-MD|-MMD|-MF|-MT|-MQ|-aux-info", true, DIAGNOSE},
    {"-M*|-H|-v|-version|-E|-P|-C|-CC|-d[DIMNU]|-fdirectives-only|-fpch-*|-fopt-info*", false, DIAGNOSE},
    {"-[ADFIU]|-include|-imacros|-isystem|-iquote|-idirafter|-isysroot", true, PREPROCESS | DIAGNOSE},
    {"-iprefix|-iwithprefix|-iwithprefixbefore|-imultilib|-imultiarch", true, PREPROCESS | DIAGNOSE},
    /* Preprocessed text is UTF-8 whatever the file was. */
    {"-[ADIU]*|-finput-charset=*", false, PREPROCESS | DIAGNOSE},
    {"-dumpbase|-dumpbase-ext|-dumpdir", true, COMPILE},
    {"-fprofile-*|-fauto-profile*|-fbranch-probabilities|-ftest-coverage|-fstack-usage", false, COMPILE},
    {"-fdump-*|-fcallgraph-info*|-fsave-optimization-record|-gsplit-dwarf", false, COMPILE},
    {"--param", true, ALL_RUNS},
    {"-w|-W*|-pedantic*|-f*diagnostics-*", false, ALL_RUNS | MESSAGES},
    {"-fplugin*|-fpreprocessed|-fsyntax-only|-flto*", false, ALL_RUNS},
    {"-[Ofgm]*|-std=*|-ansi|-p|-pg", false, ALL_RUNS | CODE},
};

static CompilerOption find_compiler_option(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(compiler_options); i++)
        if (matches(word, compiler_options[i].patterns))
            return compiler_options[i];
    return (CompilerOption){.receivers = ALL_RUNS};
}

static void hand_out(CompilerCall *call, const char *word, int receivers)
{
    list_append(&call->original, word);
    if (receivers & PREPROCESS)
        list_append(&call->preprocess, word);
    if (receivers & DIAGNOSE)
        list_append(&call->diagnose, word);
    if (receivers & COMPILE)
        list_append(&call->compile, word);
    if (receivers & CODE)
        list_append(&call->code_flags, word);
    if (receivers & MESSAGES)
        list_append(&call->message_flags, word);
}

/* The input is read more than once, so what comes through a pipe is kept in a file. */
static void take_input(CompilerCall *call, const char *path)
{
    struct stat status;
    call->input = path;
    if (is_word(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        const Text text = read_file(path);
        call->standard_input = scratch_path("input");
        write_file(call->standard_input, text_string(&text), text.length);
        call->input = "-";
    }
    hand_out(call, call->input, PREPROCESS | DIAGNOSE);
}

CompilerCall parse_compiler_call(const List *command)
{
    CompilerCall call = {.output = "-"};
    hand_out(&call, command->items[0], ALL_RUNS);
    for (int i = 1; i < command->count; i++) {
        const char *word = command->items[i];
        if (word[0] != '-' || !word[1]) {
            take_input(&call, word);
            continue;
        }
        const CompilerOption option = find_compiler_option(word);
        hand_out(&call, word, option.receivers);
        if (option.takes_next_word && i + 1 < command->count) {
            hand_out(&call, command->items[++i], option.receivers);
            if (is_word(word, "-o"))
                call.output = command->items[i];
        }
    }
    return call;
}
