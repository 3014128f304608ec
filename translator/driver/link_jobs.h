/* Translates again those files of a link that take part in its marked loops and time loops. */
#ifndef GPCC_DRIVER_LINK_JOBS_H
#define GPCC_DRIVER_LINK_JOBS_H

#include "driver/options.h"

typedef struct {
    List objects;     /* the paths of further ones that the program needs */
    bool ends_unseen; /* the units leave no code to run at the program's end */
} LinkResult;

/* Gives some of the units (of LinkedUnit) a replacement. 'command' is the linker's. An error ends the
 * process. */
LinkResult run_link_jobs(const List *units, const List *command, const Options *options);

#endif
