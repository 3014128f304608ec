// A libFuzzer target for everything that the link step reads from users' objects and archives.
//
// Any bytes are safe to read. For a longer run, start the program without -runs.
// REQUIRES: clang-19
// RUN: clang-19 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE \
// RUN:   -I%root/include -I%root/translator %s %S/Inputs/arena.c \
// RUN:   %root/translator/driver/link_data.c %root/translator/driver/object_file.c \
// RUN:   %root/translator/support/list.c %root/translator/support/text.c -lz -o %t
// RUN: rm -rf %t.seeds && mkdir %t.seeds && cd %t.seeds
// RUN: %gpcc -c %S/Inputs/routine.c -o an-object-with-a-long-name.o
// RUN: ar rc library.a an-object-with-a-long-name.o
// RUN: ar rcT thin.a an-object-with-a-long-name.o
// RUN: objcopy --dump-section .gpcc.unit=record an-object-with-a-long-name.o /dev/null
// RUN: %t -seed=1 -runs=50000 -artifact_prefix=%t. .
#include "driver/link_data.h"
#include "Inputs/arena.h"
#include "driver/object_file.h"

static void read_section(Bytes section)
{
    List records = {0};
    split_records(section, &records);
    FOR_EACH (const Record, record, records) {
        UnitSource source;
        unpack_source(record, &source);
    }
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size)
{
    const Bytes file = {bytes, size};
    read_section(file);
    read_section(find_section(file, RECORD_SECTION));
    const List members = archive_members(file);
    FOR_EACH (const Member, member, members)
        read_section(find_section(member->contents, RECORD_SECTION));
    empty_arena();
    return 0;
}
