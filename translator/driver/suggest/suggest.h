/* The translator's part of gpcc --suggest. */
#ifndef GPCC_DRIVER_SUGGEST_SUGGEST_H
#define GPCC_DRIVER_SUGGEST_SUGGEST_H

#include "driver/suggest/coverage.h"
#include "driver/suggest/program.h"

/* Ranks the loops of the files (of ProgramFile) on stderr, and returns a patch that marks the right ones. */
const char *suggest(const List *files, const Coverage *coverage);

#endif
