#include "objects/mappings.h"

#include "support/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* As in "7f00-7f10 rw-s 00002000 00:01 1234   /memfd:ring". */
static Mapping parse_mapping(char *line)
{
    Mapping mapping = {0};
    mapping.range.begin = strtoul(line, &line, 16);
    mapping.range.end = strtoul(line + 1, &line, 16);
    mapping.is_readable = line[1] == 'r';
    mapping.is_writable = line[2] == 'w';
    mapping.is_shared = line[4] == 's';
    mapping.offset = strtoul(line + 5, &line, 16);
    const unsigned long major = strtoul(line, &line, 16);
    const unsigned long minor = strtoul(line + 1, &line, 16);
    mapping.device = makedev(major, minor);
    mapping.inode = strtoul(line, &line, 10);

    const char *path = line + strspn(line, " ");
    const bool is_memory = starts_with(path, "/dev/shm/") || starts_with(path, "/dev/zero");
    mapping.is_special = !is_memory && (starts_with(path, "/dev/") || starts_with(path, "[v"));
    mapping.is_drivers = starts_with(path, "/dev/nvidia");
    return mapping;
}

bool gpcc_read_mappings(Mappings *mappings)
{
    FILE *file = fopen("/proc/self/maps", "re");
    if (!file)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        APPEND(mappings, parse_mapping(line));
    free(line);
    fclose(file);
    return true;
}
