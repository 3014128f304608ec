/* Just enough of ELF and of ar's format to find a section. Any bytes are safe to pass. */
#ifndef GPCC_DRIVER_OBJECT_FILE_H
#define GPCC_DRIVER_OBJECT_FILE_H

#include "driver/link_data.h"

typedef struct Member {
    const char *name;
    Bytes contents; /* empty in a thin archive, where 'name' is a path from the archive's folder */
} Member;

/* Empty if there is no such section, or this is not a 64-bit ELF file. */
Bytes find_section(Bytes file, const char *name);

bool is_thin_archive(Bytes file);
/* Of Member. Empty if this is not an archive. */
List archive_members(Bytes file);

#endif
