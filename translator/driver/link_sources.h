/* Finds the sources of a link's objects. */
#ifndef GPCC_DRIVER_LINK_SOURCES_H
#define GPCC_DRIVER_LINK_SOURCES_H

#include "driver/link_inputs.h"
#include "driver/options.h"

typedef struct {
    LinkedUnit *unit;
    Record record;       /* for the translator: with the source, or else with what the object holds */
    const char *folder;  /* where it was compiled; NULL without its source */
    const char *problem; /* why the source is absent, as in "'a.c' has changed"; or NULL */
    bool wants_remarks;
} LinkSource;

/* Of LinkSource, one for each LinkedUnit. */
List find_link_sources(const List *units, const Options *options);

#endif
