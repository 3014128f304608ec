/* Finds gpcc's records in the objects and archives that a link names. */
#ifndef GPCC_DRIVER_LINK_INPUTS_H
#define GPCC_DRIVER_LINK_INPUTS_H

#include "driver/link_data.h"

typedef struct {
    Record record;
    const char *origin; /* "file.o" or "library.a(file.o)" */
    bool is_in_archive; /* so the linker may leave it out */
} LinkedUnit;

/* Of LinkedUnit, in the order of the linker's command, up to LINK_MARKER. */
List find_linked_units(const List *command);
/* The file that the command makes. */
const char *link_output(const List *command);

/* Empty for a file that cannot be read: the linker will report it. */
Bytes map_file(const char *path);

#endif
