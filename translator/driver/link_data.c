#include "driver/link_data.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "gpcc/runtime.h"
#include "support/arena.h"
#include "support/diagnostic.h"

#define MAGIC "GPCCUNIT"

enum {
    BYTES_PER_LINE = 64,
    MAX_COMPRESSION = 1032 /* deflate never does better, so a larger claim is damage */
};

/* The same in every format, so that any gpcc can step over any record. */
typedef struct {
    char magic[sizeof MAGIC - 1];
    uint32_t format;
    uint32_t needs;
    uint64_t identity;
    uint64_t source_size;
    uint64_t packed_size;
} Header;

static void append_string(Text *text, const char *string)
{
    text_append(text, string, strlen(string) + 1);
}

static Text flatten(const UnitSource *source)
{
    Text flat = {0};
    append_string(&flat, source->path);
    FOR_EACH (const char, flag, source->flags)
        append_string(&flat, flag);
    append_string(&flat, "");
    text_append(&flat, text_string(&source->text), source->text.length);
    return flat;
}

Record make_record(const UnitSource *source, uint32_t needs)
{
    const Text flat = source ? flatten(source) : (Text){0};
    const Bytef *plain = (const Bytef *)text_string(&flat);
    uLongf packed_size = source ? compressBound(flat.length) : 0;
    unsigned char *bytes = arena_allocate(sizeof(Header) + packed_size);
    if (source && compress2(bytes + sizeof(Header), &packed_size, plain, flat.length, Z_BEST_SPEED) != Z_OK)
        internal_error((Location){0}, "cannot compress the text of '%s'", source->path);

    const Header header = {
        .magic = MAGIC,
        .format = GPCC_FORMAT,
        .needs = needs,
        .identity = (uint64_t)crc32_z(0, plain, flat.length) << 32 | adler32_z(1, plain, flat.length),
        .source_size = flat.length,
        .packed_size = packed_size,
    };
    memcpy(bytes, &header, sizeof header);
    List records = {0};
    split_records((Bytes){bytes, sizeof header + packed_size}, &records);
    return *(Record *)list_last(&records);
}

const char *record_assembly(const Record *record)
{
    Text assembly = {0};
    text_print(&assembly, "\t.section " RECORD_SECTION ",\"e\",@progbits\n");
    for (size_t done = 0; done < record->whole.size; done += BYTES_PER_LINE) {
        const size_t left = record->whole.size - done;
        const char *bytes = (const char *)record->whole.bytes + done;
        text_print(&assembly, "\t.ascii %s\n", quote(bytes, left < BYTES_PER_LINE ? left : BYTES_PER_LINE));
    }
    return text_string(&assembly);
}

const char *identity_declaration(const Record *record)
{
    /* It is C so that it stays with the unit's code under -flto, where the linker skips the object's
     * sections. */
    const char *assembly =
        format(".pushsection " IDENTITY_SECTION ",\"\",@progbits; .quad %#" PRIx64 "; .popsection",
               record->identity);
    return format("__asm__(%s);\n", quote_string(assembly));
}

bool split_records(Bytes section, List *records)
{
    while (section.size > 0) {
        Header header;
        if (section.size < sizeof header)
            return false;
        memcpy(&header, section.bytes, sizeof header);
        if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0 || header.format == 0 ||
            header.packed_size > section.size - sizeof header)
            return false;
        Record *record = NEW(Record);
        *record = (Record){
            .format = header.format,
            .needs = header.needs,
            .identity = header.identity,
            .source_size = header.source_size,
            .packed_source = {section.bytes + sizeof header, header.packed_size},
            .whole = {section.bytes, sizeof header + header.packed_size},
        };
        list_append(records, record);
        section.bytes += record->whole.size;
        section.size -= record->whole.size;
    }
    return true;
}

bool unpack_source(const Record *record, UnitSource *source)
{
    const Bytes packed = record->packed_source;
    if (record->source_size / MAX_COMPRESSION > packed.size)
        return false;
    uLongf size = record->source_size;
    char *flat = arena_allocate(size + 1);
    if (uncompress((Bytef *)flat, &size, packed.bytes, packed.size) != Z_OK || size != record->source_size)
        return false;

    const char *end = flat + size;
    *source = (UnitSource){.path = flat};
    const char *cursor = flat + strlen(flat) + 1;
    for (; cursor < end && *cursor; cursor += strlen(cursor) + 1)
        list_append(&source->flags, cursor);
    if (cursor >= end)
        return false;
    text_append(&source->text, cursor + 1, (size_t)(end - cursor - 1));
    return true;
}
