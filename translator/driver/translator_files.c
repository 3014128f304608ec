#include "driver/translator_files.h"

#include "driver/files.h"
#include "driver/words.h"

#define STEM "unit"

List translator_command(const char *verb, const List *records, const List *words)
{
    Text bytes = {0};
    FOR_EACH (const Record, record, *records)
        text_append(&bytes, (const char *)record->whole.bytes, record->whole.size);
    const char *path = scratch_path("records");
    write_file(path, text_string(&bytes), bytes.length);
    List command = {0};
    ADD_WORDS(&command, installed_path("libexec/gpcc/gpcc-translate"), verb, path, scratch_path(STEM));
    list_extend(&command, words);
    return command;
}

const char *translated_path(int number, const char *suffix)
{
    return scratch_path(format(STEM "%d%s", number, suffix));
}
