/* What a loop may write, as it was before the loop and after each of GP_VERIFY's runs. */
#ifndef GPCC_VERIFY_VERSIONS_H
#define GPCC_VERIFY_VERSIONS_H

#include "execute/job.h"

typedef enum {
    VERSION_BEFORE,
    VERSION_FORWARD,
    VERSION_BACKWARD,
    VERSION_PARALLEL,
    VERSIONS
} Version;

typedef struct {
    Box box;
    struct gpcc_array array;
    size_t offset; /* of its pieces, packed, in each version */
    bool is_rough; /* it may hold other variables, which the original loop changes too */
} Output;

typedef struct {
    struct {
        Output *items;
        size_t count, capacity;
    } outputs;
    char *bytes;
    size_t version_size;
} Versions;

/* Returns null, or the name of an array whose extent is too rough. */
const char *gpcc_list_outputs(Versions *versions, const Job *job);
/* Zeroed memory that no output holds, since it is outside the heap. */
void *gpcc_map_aside(const struct gpcc_site *site, size_t size);
void gpcc_unmap_aside(void *memory, size_t size);

char *gpcc_saved(const Versions *versions, Version version, const Output *output);
/* These three do not call malloc, since a vague output may hold its records. */
void gpcc_save_outputs(const Versions *versions, Version version);
void gpcc_restore_outputs(const Versions *versions, Version version);
/* Each run may leave anything in a struct's padding. Gives all versions what is there now. */
void gpcc_equalize_padding(const Versions *versions, const Output *output);
void gpcc_free_versions(Versions *versions);

#endif
