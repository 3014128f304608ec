#include "driver/link_inputs.h"

#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/libraries.h"
#include "driver/object_file.h"
#include "driver/options.h"
#include "driver/words.h"
#include "gpcc/runtime.h"
#include "support/arena.h"

/* The linker's options whose next word may name a file that is no input. */
#define TAKES_NEXT_WORD "-[oTRmhz]|-plugin|-dynamic-linker|-soname|-rpath|-rpath-link|-Map"

Bytes map_file(const char *path)
{
    if (!is_ordinary_file(path))
        return (Bytes){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (Bytes){0};
    struct stat status;
    const size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    const void *bytes = size == 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return bytes == MAP_FAILED ? (Bytes){0} : (Bytes){bytes, size};
}

static void scan_object(Bytes object, const char *origin, bool is_in_archive, List *units)
{
    List records = {0};
    if (!split_records(find_section(object, RECORD_SECTION), &records))
        fail("gpcc's data in '%s' is damaged; compile it again", origin);
    FOR_EACH (const Record, record, records) {
        if (record->format != GPCC_FORMAT)
            fail("'%s' was compiled by %s gpcc (format %u, where this one has %d); recompile it", origin,
                 record->format < GPCC_FORMAT ? "an older" : "a newer", record->format, GPCC_FORMAT);
        LinkedUnit *unit = NEW(LinkedUnit);
        *unit = (LinkedUnit){*record, origin, is_in_archive};
        list_append(units, unit);
    }
}

static void scan_file(const char *path, List *units)
{
    const Bytes file = map_file(path);
    scan_object(file, path, false, units);
    const List members = archive_members(file);
    FOR_EACH (const Member, member, members) {
        Bytes object = member->contents;
        if (is_thin_archive(file)) {
            const char *folder = member->name[0] == '/' ? "" : dirname(format("%s", path));
            object = map_file(format("%s/%s", folder, member->name));
        }
        scan_object(object, format("%s(%s)", path, member->name), true, units);
    }
}

List find_linked_units(const List *command)
{
    LibrarySearch search = start_library_search(command);
    List units = {0};
    for (int i = 1; i < command->count && !is_word(command->items[i], LINK_MARKER); i++) {
        const char *word = command->items[i];
        const char *archive = archive_named_at(&search, i);
        if (archive)
            scan_file(archive, &units);
        else if (matches(word, TAKES_NEXT_WORD))
            i++;
        else if (!starts_with(word, "-"))
            scan_file(word, &units);
    }
    return units;
}

const char *link_output(const List *command)
{
    const char *output = "a.out";
    for (int i = 1; i + 1 < command->count; i++)
        if (is_word(command->items[i], "-o"))
            output = command->items[i + 1];
    return output;
}
