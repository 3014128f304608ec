/* Host code for a reader: what --emit-host prints. */
#ifndef GPCC_DRIVER_READABLE_H
#define GPCC_DRIVER_READABLE_H

#include "support/text.h"

/* Puts an #include in place of each system header and of the runtime's, and drops the line markers. */
const char *readable_host_code(const Text *preprocessed);

#endif
