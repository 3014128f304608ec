/* The user's command line, sorted as far as gpcc must understand it. gcc does the rest. */
#ifndef GPCC_DRIVER_COMMAND_LINE_H
#define GPCC_DRIVER_COMMAND_LINE_H

#include "driver/options.h"

typedef struct {
    Options options;
    List gcc_words;        /* everything that is not ours, in order; without -o under --emit-... */
    List preprocess_flags; /* those of them that 'gcc -E' can take without writing a file */
    List c_files;          /* of char * */
    List other_inputs;     /* of char * */
    const char *output;    /* NULL if not given */
    bool has_inputs;
    bool has_link_inputs; /* headers, which gcc precompiles, are not */
    bool stops_early;     /* before linking */
} CommandLine;

CommandLine parse_command_line(const List *words);

#endif
