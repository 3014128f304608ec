/* Finds the archives that a link's -l options stand for, as the linker will. */
#ifndef GPCC_DRIVER_LIBRARIES_H
#define GPCC_DRIVER_LIBRARIES_H

#include <stdbool.h>

#include "support/list.h"

typedef struct {
    const List *command;
    List folders;          /* those of -L, and then the linker's own */
    bool has_asked_linker; /* for its own folders, which takes a process */
} LibrarySearch;

LibrarySearch start_library_search(const List *command);
/* The path for the word at this position of the command, or NULL if that word names no archive by -l. */
const char *archive_named_at(LibrarySearch *search, int position);

#endif
