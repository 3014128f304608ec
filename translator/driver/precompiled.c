#include "driver/precompiled.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "driver/files.h"
#include "driver/lines.h"
#include "driver/pragmas.h"
#include "driver/process.h"
#include "driver/words.h"

#define FOLDER_TAG "GPCCHEADER"

const char *precompiled_output(const CompilerCall *call)
{
    FOR_EACH (const char, word, call->original) {
        if (matches(word, "--output-pch|--output-pch=") && word_index + 1 < call->original.count)
            return call->original.items[word_index + 1];
        if (starts_with(word, "--output-pch="))
            return strchr(word, '=') + 1;
    }
    return NULL;
}

void note_header_folder(const CompilerCall *call)
{
    char path[PATH_MAX];
    if (!is_ordinary_file(precompiled_output(call)) || !realpath(call->input, path))
        return;
    const int length = (int)(strrchr(path, '/') + 1 - path);
    append_string_to_file(precompiled_output(call), format(FOLDER_TAG "%.*s", length, path));
}

static const char *header_folder(const char *precompiled)
{
    char tail[PATH_MAX + sizeof FOLDER_TAG];
    FILE *file = fopen(precompiled, "rb");
    if (!file)
        return NULL;
    const size_t size =
        fseek(file, -(long)sizeof tail, SEEK_END) == 0 ? fread(tail, 1, sizeof tail, file) : 0;
    (void)fclose(file);
    const char *tag = memmem(tail, size, FOLDER_TAG, strlen(FOLDER_TAG));
    const char *folder = tag ? tag + strlen(FOLDER_TAG) : NULL;
    return folder ? copy_string(folder, (size_t)(tail + size - folder)) : NULL;
}

static const char *precompiled_input(const Text *text)
{
    for (Line line = {0}; next_line(text, &line);) {
        const char *rest = after_word(after_word(after_directive(line, "pragma"), "GCC"), "pch_preprocess");
        const char *open = rest ? skip_blanks(rest) : NULL;
        if (open && *open == '"')
            return line_string((Line){open + 1, literal_end(open)});
    }
    return NULL;
}

bool find_precompiled_text(CompilerCall *call)
{
    /* The header is only valid under the flags of a real compile, so -g stays. */
    List command = list_copy(&call->preprocess);
    ADD_WORDS(&command, "-E", "-w", "-fpch-preprocess");
    const Streams streams = {call->standard_input, scratch_path("precompiled.i"), "/dev/null"};
    if (wait_for(start_process(&command, streams)) != 0)
        return false;
    const Text text = read_file(streams.output);
    const char *precompiled = precompiled_input(&text);
    const char *folder = precompiled ? header_folder(precompiled) : NULL;
    if (folder && file_exists(folder)) {
        ADD_WORDS(&call->preprocess, "-iquote", folder);
        return true;
    }
    if (precompiled && has_gp_pragma(&text))
        fail("marked loops need the text of the precompiled header '%s'; add its folder with -I",
             precompiled);
    return false;
}
