/* Finds gpcc's records in the objects and archives that a link names, and puts new objects in their places.
 */
#ifndef GPCC_DRIVER_LINK_INPUTS_H
#define GPCC_DRIVER_LINK_INPUTS_H

#include "driver/link_data.h"

typedef struct {
    const char *path;
    List positions; /* the words of the linker's command that name it, as pointers into its items */
    List members;   /* of Member, if it is an archive */
} LinkInput;

typedef struct {
    Record record;
    const LinkInput *input;
    const struct Member *member; /* NULL outside an archive */
    const char *origin;          /* "file.o" or "library.a(file.o)" */
    Bytes object;
    const char *replacement; /* the path of an object to link in its place; or NULL */
} LinkedUnit;

/* Of LinkedUnit, in the order of the linker's command, up to LINK_MARKER. */
List find_linked_units(const List *command);
/* Whether the command makes a program of those units and the C library alone, which exports nothing. */
bool links_nothing_else(const List *command, const List *units);
/* Those that end up in the output, by what the linker prints under '-t -t'. */
List units_in_trace(const List *units, const Text *trace);
/* Changes the command that the units were found in, so that it takes their replacements. */
void replace_inputs(List *command, const List *units);

/* The file that a command of the linker or the assembler makes. */
const char *output_named_in(const List *command);
/* Empty for a file that cannot be read: the linker will report it. */
Bytes map_file(const char *path);

#endif
