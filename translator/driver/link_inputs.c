#include "driver/link_inputs.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/libraries.h"
#include "driver/lines.h"
#include "driver/object_file.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/words.h"
#include "gpcc/runtime.h"
#include "support/arena.h"
#include "support/map.h"

/* The linker's options whose next word may name a file that is no input. */
#define TAKES_NEXT_WORD "-[lLoTRmhz]|--library|-plugin|-dynamic-linker|-soname|-rpath|-rpath-link|-Map"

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

static void scan_object(LinkedUnit place, List *units)
{
    List records = {0};
    if (!split_records(find_section(place.object, RECORD_SECTION), &records))
        fail("gpcc's data in '%s' is damaged; compile it again", place.origin);
    FOR_EACH (const Record, record, records) {
        place.record = *record;
        if (record->format == GPCC_FORMAT)
            list_append(units, arena_copy(&place, sizeof place));
        else if (record->traits & UNIT_IS_MARKED)
            fail("'%s' was compiled by %s gpcc (format %u, where this one has %d); recompile it",
                 place.origin, record->format < GPCC_FORMAT ? "an older" : "a newer", record->format,
                 GPCC_FORMAT);
    }
}

/* A thin archive holds only the paths of its members. */
static const char *path_of_thin_member(const LinkInput *archive, const Member *member)
{
    return member->name[0] == '/' ? member->name
                                  : format("%s/%s", dirname(format("%s", archive->path)), member->name);
}

static void scan_input(LinkInput *input, List *units)
{
    const Bytes file = map_file(input->path);
    scan_object((LinkedUnit){.input = input, .origin = input->path, .object = file}, units);
    input->members = archive_members(file);
    FOR_EACH (Member, member, input->members) {
        if (is_thin_archive(file))
            member->contents = map_file(path_of_thin_member(input, member));
        const char *origin = format("%s(%s)", input->path, member->name);
        scan_object(
            (LinkedUnit){.input = input, .member = member, .origin = origin, .object = member->contents},
            units);
    }
}

static LinkInput *input_named(List *inputs, const char *path, List *units)
{
    FOR_EACH (LinkInput, input, *inputs)
        if (is_same_file(input->path, path))
            return input;
    LinkInput *input = NEW(LinkInput);
    input->path = path;
    const int count = units->count;
    scan_input(input, units);
    if (input->members.count > 0 && units->count > count)
        list_append(inputs, input);
    return input;
}

List find_linked_units(const List *command)
{
    LibrarySearch search = start_library_search(command);
    List archives = {0};
    List units = {0};
    for (int i = 1; i < command->count && !is_word(command->items[i], LINK_MARKER); i++) {
        const char *word = command->items[i];
        const char *path = starts_with(word, "-") ? archive_named_at(&search, i) : word;
        if (path)
            list_append(&input_named(&archives, path, &units)->positions, &command->items[i]);
        i += matches(word, TAKES_NEXT_WORD);
    }
    return units;
}

static bool is_all_known(const LinkInput *input, const List *units)
{
    int count = 0;
    FOR_EACH (const LinkedUnit, unit, *units)
        count += unit->input == input && unit->record.seal == seal_for(unit->object, &unit->record);
    return count > 0 && count >= input->members.count;
}

bool links_nothing_else(const List *command, const List *units)
{
    Map is_known = {0};
    FOR_EACH (const LinkedUnit, unit, *units)
        FOR_EACH (const void, position, unit->input->positions)
            if (!map_get(&is_known, position) && is_all_known(unit->input, units))
                map_put(&is_known, position, position);
    for (int i = 1; i < command->count && !is_word(command->items[i], LINK_MARKER); i++) {
        const char *word = command->items[i];
        const bool is_system =
            matches(word, "*/crt[1i].o|*/[Sr]crt1.o|*/crtbegin*.o|-l[mc]|-lpthread|-lrt|-ldl|-lgomp");
        const bool is_input = !starts_with(word, "-") || matches(word, "-l*|--library|--library=*");
        if (matches(word, "-shared|--shared|-E|*-export-dynamic*|--dynamic-list*|-T*|--script*|*-fini*") ||
            (is_input && !is_system && !map_get(&is_known, &command->items[i])))
            return false;
        i += matches(word, TAKES_NEXT_WORD);
    }
    return true;
}

/* GNU ld writes "(library.a)file.o", and the others "library.a(file.o)". */
static bool names_member(const char *line, const LinkedUnit *unit)
{
    const char *name = unit->member->name;
    const size_t rest = strlen(line) - strlen(name) - strlen("()");
    if (line[0] == '(' && ends_with(line, format(")%s", name)))
        return is_same_file(copy_string(line + 1, rest), unit->input->path);
    if (ends_with(line, format("(%s)", name)))
        return is_same_file(copy_string(line, rest), unit->input->path);
    return false;
}

/* Members may share a name. Unless the linker takes them all, there is no telling which it took. */
static bool is_taken(const LinkedUnit *unit, const List *lines)
{
    const bool is_thin = is_thin_archive(map_file(unit->input->path));
    const char *name = basename(format("%s", unit->member->name));
    int count = 0;
    FOR_EACH (const char, line, *lines)
        count += strstr(line, name) &&
                 (names_member(line, unit) ||
                  (is_thin && is_same_file(line, path_of_thin_member(unit->input, unit->member))));
    FOR_EACH (const Member, member, unit->input->members)
        count -= is_word(member->name, unit->member->name);
    return count >= 0;
}

List units_in_trace(const List *units, const Text *trace)
{
    List lines = {0};
    for (Line line = {0}; next_line(trace, &line);)
        list_append(&lines, line_string(line));
    List taken = {0};
    FOR_EACH (const LinkedUnit, unit, *units)
        if (!unit->member || is_taken(unit, &lines))
            list_append(&taken, unit);
    return taken;
}

/* A copy under the same name, so that the linker treats it as it would have the original. */
static const char *rebuild_archive(const List *link, const LinkInput *archive, const Map *replacements,
                                   int number)
{
    const char *folder = make_folder(scratch_path(format("archive-%d", number)));
    const char *path = format("%s/%s", folder, basename(format("%s", archive->path)));
    List command = {0};
    ADD_WORDS(&command, "ar", "qcsD");
    for (int i = 1; i + 1 < link->count; i++)
        if (is_word(link->items[i], "-plugin"))
            ADD_WORDS(&command, "--plugin", link->items[i + 1]);
    ADD_WORDS(&command, path);
    FOR_EACH (const Member, member, archive->members) {
        const char *place = make_folder(format("%s/%d", folder, member_index));
        const char *file = format("%s/%s", place, basename(format("%s", member->name)));
        const Bytes bytes =
            map_get(replacements, member) ? map_file(map_get(replacements, member)) : member->contents;
        write_file(file, bytes.size ? (const char *)bytes.bytes : "", bytes.size);
        list_append(&command, file);
    }
    command = fit_command(&command);
    if (run_command(&command, (Streams){0}) != 0)
        fail("cannot make a copy of '%s'", archive->path);
    return path;
}

void replace_inputs(List *command, const List *units)
{
    Map replacements = {0};
    List inputs = {0};
    FOR_EACH (const LinkedUnit, unit, *units) {
        if (!unit->replacement)
            continue;
        map_put(&replacements, unit->member ? (const void *)unit->member : unit->input, unit->replacement);
        list_add_unique(&inputs, unit->input);
    }
    FOR_EACH (const LinkInput, input, inputs) {
        const char *path = input->members.count > 0
                               ? rebuild_archive(command, input, &replacements, input_index)
                               : map_get(&replacements, input);
        for (int i = 0; i < input->positions.count; i++) {
            const char **word = input->positions.items[i];
            if (matches(*word, "-l|--library"))
                word[1] = path;
            *word = path;
        }
    }
}

const char *output_named_in(const List *command)
{
    const char *output = "a.out";
    for (int i = 1; i + 1 < command->count; i++)
        if (is_word(command->items[i], "-o"))
            output = command->items[i + 1];
    return output;
}
