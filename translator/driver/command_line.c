#include "driver/command_line.h"

#include <string.h>

#include "driver/files.h"
#include "driver/words.h"

typedef enum {
    ROLE_FLAG,
    ROLE_SIDE_OUTPUT, /* asks for a file or a listing */
    ROLE_OUTPUT,
    ROLE_LANGUAGE,
    ROLE_LINK_INPUT,
    ROLE_STOP,
} Role;

typedef struct {
    const char *patterns;
    bool takes_next_word;
    Role role;
} GccOption;

/* The first row that matches counts. An option without a row is a flag of one word. */
static const GccOption gcc_options[] = {
    {"-o|--output", true, ROLE_OUTPUT},
    {"-o*|--output=*", false, ROLE_OUTPUT},
    {"-x|--language", true, ROLE_LANGUAGE},
    {"-x*|--language=*", false, ROLE_LANGUAGE},
    {"-l|-Xlinker", true, ROLE_LINK_INPUT},
    {"-l*|-Wl,*", false, ROLE_LINK_INPUT},
    {"-c|-S|-E|-M|-MM|-fsyntax-only|--compile|--assemble|--preprocess", false, ROLE_STOP},
    {"-MF|-MT|-MQ|-aux-info|-dumpbase|-dumpbase-ext|-dumpdir", true, ROLE_SIDE_OUTPUT},
    {"-M*|-Wp,-M*|-save-temps*|--save-temps", false, ROLE_SIDE_OUTPUT},
    {"-[ABDILTUeuz]|-Xassembler|-Xpreprocessor|--param|--sysroot|-specs|-wrapper", true, ROLE_FLAG},
    {"-include|-imacros|-isystem|-iquote|-idirafter|-isysroot|-imultilib", true, ROLE_FLAG},
    {"-iprefix|-iwithprefix|-iwithprefixbefore|--include|--define-macro|--include-directory", true,
     ROLE_FLAG},
};

static GccOption find_gcc_option(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(gcc_options); i++)
        if (matches(word, gcc_options[i].patterns))
            return gcc_options[i];
    return (GccOption){.role = ROLE_FLAG};
}

/* The value in "-ofile" or "--output=file". */
static const char *joined_value(const char *word)
{
    const char *equals = strchr(word, '=');
    return starts_with(word, "--") && equals ? equals + 1 : word + 2;
}

static void add_input(CommandLine *line, const char *path, const char *language)
{
    line->has_inputs = true;
    list_append(&line->gcc_words, path);
    if (!(is_word(language, "none") ? matches(path, "*.h|*.hh|*.hpp|*.hxx") : ends_with(language, "header")))
        line->has_link_inputs = true;
    if (is_word(language, "none") ? matches(path, "*.c|*.i") : matches(language, "c|cpp-output"))
        list_append(&line->c_files, path);
    else
        list_append(&line->other_inputs, path);
}

CommandLine parse_command_line(const List *words)
{
    CommandLine line = {0};
    const char *language = "none";
    List output_words = {0};
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (word[0] != '-' || !word[1]) {
            add_input(&line, word, language);
            continue;
        }
        if (take_option(&line.options, word))
            continue;

        const GccOption option = find_gcc_option(word);
        const char *value = joined_value(word);
        List spelling = {0};
        list_append(&spelling, word);
        if (option.takes_next_word && i + 1 < words->count) {
            value = words->items[++i];
            list_append(&spelling, value);
        }
        list_extend(option.role == ROLE_OUTPUT ? &output_words : &line.gcc_words, &spelling);
        if (option.role == ROLE_FLAG)
            list_extend(&line.preprocess_flags, &spelling);
        if (option.role == ROLE_OUTPUT && *value)
            line.output = value;
        if (option.role == ROLE_LANGUAGE)
            language = value;
        if (option.role == ROLE_LINK_INPUT)
            line.has_inputs = line.has_link_inputs = true;
        line.stops_early |= option.role == ROLE_STOP;
        if (matches(word, "-v|--verbose"))
            take_option(&line.options, OPTION_VERBOSE);
        if (matches(word, "-S|--assemble"))
            take_option(&line.options, OPTION_ASSEMBLY);
        if (option.takes_next_word && spelling.count == 1)
            fail("missing argument to '%s'", word);
    }
    if (!emits_text(&line.options) && !line.options.suggest)
        list_extend(&line.gcc_words, &output_words);
    return line;
}
