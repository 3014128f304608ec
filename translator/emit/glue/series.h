/* The host code of a series of loops that run ahead. */
#ifndef GPCC_EMIT_GLUE_SERIES_H
#define GPCC_EMIT_GLUE_SERIES_H

#include "emit/glue/glue.h"
#include "transform/ahead/stages.h"

/* Writes its functions, and files under its first statement the code that calls them. */
void write_series(Glue *glue, const Series *series);

#endif
