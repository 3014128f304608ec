#include "driver/object_file.h"

#include <ar.h>
#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"

#define THIN_MAGIC "!<thin>\n"

/* Empty unless all of it lies inside. */
static Bytes slice(Bytes whole, uint64_t offset, uint64_t size)
{
    if (size == 0 || offset > whole.size || size > whole.size - offset)
        return (Bytes){0};
    return (Bytes){whole.bytes + offset, size};
}

static bool read_at(Bytes file, uint64_t offset, void *value, size_t size)
{
    const Bytes part = slice(file, offset, size);
    if (part.bytes)
        memcpy(value, part.bytes, size);
    return part.bytes != NULL;
}

static bool holds_at(Bytes file, uint64_t offset, const char *expected, size_t size)
{
    const Bytes part = slice(file, offset, size);
    return part.bytes && memcmp(part.bytes, expected, size) == 0;
}

static bool read_section_header(Bytes file, const Elf64_Ehdr *header, uint64_t number, Elf64_Shdr *section)
{
    return read_at(file, header->e_shoff + number * sizeof *section, section, sizeof *section);
}

Bytes find_section(Bytes file, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (!holds_at(file, 0, ELFMAG, SELFMAG) || !read_at(file, 0, &header, sizeof header) ||
        header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_shoff == 0 ||
        !read_section_header(file, &header, 0, &section))
        return (Bytes){0};

    /* Numbers too large for the file's header stand in the first section's. */
    const uint64_t count = header.e_shnum ? header.e_shnum : section.sh_size;
    const uint64_t names_number = header.e_shstrndx == SHN_XINDEX ? section.sh_link : header.e_shstrndx;
    if (!read_section_header(file, &header, names_number, &section))
        return (Bytes){0};
    const Bytes names = slice(file, section.sh_offset, section.sh_size);

    for (uint64_t i = 1; i < count && read_section_header(file, &header, i, &section); i++)
        if (section.sh_type != SHT_NOBITS && holds_at(names, section.sh_name, name, strlen(name) + 1))
            return slice(file, section.sh_offset, section.sh_size);
    return (Bytes){0};
}

bool is_thin_archive(Bytes file)
{
    return holds_at(file, 0, THIN_MAGIC, SARMAG);
}

static uint64_t decimal_field(const char *field, size_t width)
{
    return strtoull(copy_string(field, width), NULL, 10);
}

/* A short name ends with a slash. A long one is "/offset" into a table, where it ends with "/\n". */
static const char *member_name(const struct ar_hdr *header, Bytes long_names)
{
    if (header->ar_name[0] != '/') {
        char *name = copy_string(header->ar_name, sizeof header->ar_name);
        name[strcspn(name, "/")] = '\0';
        return name;
    }
    const uint64_t offset = decimal_field(header->ar_name + 1, sizeof header->ar_name - 1);
    const Bytes rest = slice(long_names, offset, long_names.size - offset);
    const unsigned char *end = rest.bytes ? memmem(rest.bytes, rest.size, "/\n", 2) : NULL;
    return end ? copy_string((const char *)rest.bytes, (size_t)(end - rest.bytes)) : "";
}

List archive_members(Bytes file)
{
    List members = {0};
    const bool is_thin = is_thin_archive(file);
    if (!is_thin && !holds_at(file, 0, ARMAG, SARMAG))
        return members;

    Bytes long_names = {0};
    struct ar_hdr header;
    for (uint64_t offset = SARMAG; read_at(file, offset, &header, sizeof header);) {
        offset += sizeof header;
        const bool is_table = header.ar_name[0] == '/' && !isdigit((unsigned char)header.ar_name[1]);
        const uint64_t size = is_thin && !is_table ? 0 : decimal_field(header.ar_size, sizeof header.ar_size);
        if (size > file.size - offset)
            break;
        const Bytes contents = slice(file, offset, size);
        if (!is_table) {
            Member *member = NEW(Member);
            *member = (Member){member_name(&header, long_names), contents};
            list_append(&members, member);
        } else if (header.ar_name[1] == '/') {
            long_names = contents;
        }
        offset += size + size % 2;
    }
    return members;
}
