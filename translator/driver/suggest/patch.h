/* A unified diff that puts '#pragma gp offload' above loops. */
#ifndef GPCC_DRIVER_SUGGEST_PATCH_H
#define GPCC_DRIVER_SUGGEST_PATCH_H

#include "support/diagnostic.h"

typedef struct {
    const char *path; /* absolute, without links, and interned */
    int line;
} Place;

int compare_places(Place one, Place other);
/* Whether a line that is put above the place would stand right before the loop, which is at 'location'. */
bool can_mark(Place place, Location location);
/* The deepest folder that holds 'folder' and all the places (of Place), with a slash at its end. */
const char *common_folder(const char *folder, const List *places);
/* For 'patch -p1' in that folder. */
Text write_patch(const char *folder, const List *places);

#endif
