#include "driver/readable.h"

#include <string.h>

#include "driver/lines.h"
#include "driver/words.h"
#include "support/embedded.h"

typedef struct {
    Text text;
    LineMarker place;    /* of the next line */
    LineMarker previous; /* of the last line written */
    int hidden_depth;    /* how many headers deep we are, counting from the outermost system header */
    bool wants_gap;
} Writer;

/* "sys/time.h" for "/usr/include/x86_64-linux-gnu/sys/time.h". */
static const char *header_name(const char *path)
{
    static const char *const roots[] = {"/include/", "/include-fixed/", "-linux-gnu/"};
    const char *name = path;
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        for (const char *root = strstr(path, roots[i]); root; root = strstr(root + 1, roots[i]))
            if (root + strlen(roots[i]) > name)
                name = root + strlen(roots[i]);
    return name;
}

static void write_line(Writer *writer, const char *line)
{
    if (writer->text.length > 0)
        text_print(&writer->text, "%s", writer->wants_gap ? "\n\n" : "\n");
    text_print(&writer->text, "%s", line);
    writer->wants_gap = false;
    writer->previous = writer->place;
}

static void follow_marker(Writer *writer, LineMarker marker)
{
    if (writer->hidden_depth > 0) {
        writer->hidden_depth += marker.enters - marker.returns;
    } else if (marker.enters && marker.is_system) {
        writer->hidden_depth = 1;
        if (!is_word(writer->place.file, "<command-line>"))
            write_line(writer, format("#include <%s>", header_name(marker.file)));
    }
    writer->place = marker;
}

/* gcc breaks a line around what a system header's macro expands to, and marks the pieces so. */
static bool continues_line(const Writer *writer, const char *code)
{
    return writer->place.number == writer->previous.number && *code != '#' &&
           writer->place.is_system != writer->previous.is_system &&
           is_word(writer->place.file, writer->previous.file);
}

static void write_code(Writer *writer, const char *line)
{
    const char *code = skip_blanks(line);
    if (!*code) {
        writer->wants_gap = true;
    } else if (continues_line(writer, code)) {
        const char last = text_string(&writer->text)[writer->text.length - 1];
        const bool needs_space = !strchr(" ([", last) && !strchr(",;)]", *code);
        text_print(&writer->text, "%s%s", needs_space ? " " : "", code);
        writer->wants_gap = false;
        writer->previous = writer->place;
    } else {
        write_line(writer, line);
    }
}

static Text without_runtime_declarations(const Text *code)
{
    const char *found = strstr(text_string(code), runtime_declarations);
    if (!found)
        return *code;
    Text shorter = {0};
    text_append(&shorter, code->bytes, (size_t)(found - code->bytes));
    text_print(&shorter, "#include <gpcc/runtime.h>\n%s", found + strlen(runtime_declarations));
    return shorter;
}

const char *readable_host_code(const Text *preprocessed)
{
    const Text code = without_runtime_declarations(preprocessed);
    Writer writer = {.place.file = "", .previous = {.number = -1, .file = ""}};
    for (Line line = {0}; next_line(&code, &line);) {
        LineMarker marker;
        if (parse_line_marker(line, &marker)) {
            follow_marker(&writer, marker);
            continue;
        }
        if (writer.hidden_depth == 0)
            write_code(&writer, line_string(line));
        writer.place.number++;
    }
    return format("%s\n", text_string(&writer.text));
}
