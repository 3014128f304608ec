/* Translates again those files of a link that take part in its marked loops and time loops. */
#ifndef GPCC_DRIVER_LINK_JOBS_H
#define GPCC_DRIVER_LINK_JOBS_H

#include "driver/options.h"

/* Gives some of the units (of LinkedUnit) a replacement, and returns the paths of further objects that the
   program needs. 'command' is the linker's. An error ends the process. */
List run_link_jobs(const List *units, const List *command, const Options *options);

#endif
