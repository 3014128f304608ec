#include "backend/cuda/prelude.h"

#include <string.h>

#include "support/arena.h"
#include "support/embedded.h"
#include "support/lexeme.h"
#include "support/text.h"

typedef struct {
    const char *names; /* each between spaces */
    const char *code;
} Part;

/* An enum's constants, or a struct's tag. */
static const char *names_defined_by(const char *definition)
{
    Text names = {0};
    for (const char *at = definition; *at; at = skip_blanks(skip_lexeme(at))) {
        const int length = (int)(skip_lexeme(at) - at);
        if (strncmp(at, *definition == 'e' ? "GPCC_" : "gpcc_", strlen("gpcc_")) != 0)
            continue;
        text_print(&names, " %.*s ", length, at);
        if (*definition != 'e')
            break;
    }
    return text_string(&names);
}

/* Each struct and enum of gpcc/runtime.h is a part too. */
static void add_runtime_parts(List *parts)
{
    static const char closer[] = "\n};";
    for (const char *line = runtime_declarations; *line; line = strchr(line, '\n') + 1) {
        if (strchr(line, '\n')[-1] != '{')
            continue;
        const char *code = copy_string(line, (size_t)(strstr(line, closer) - line) + strlen(closer));
        list_append(parts, arena_copy(&(Part){names_defined_by(code), code}, sizeof(Part)));
    }
}

static const List *all_parts(void)
{
    static const char marker[] = "//@";
    static List parts;
    if (parts.count > 0)
        return &parts;
    add_runtime_parts(&parts);
    for (const char *start = strstr(prelude_text, marker); start;) {
        const char *names = start + strlen(marker);
        const char *code = strchr(names, '\n') + 1;
        start = strstr(code, marker);
        size_t length = start ? (size_t)(start - code) : strlen(code);
        while (length > 0 && code[length - 1] == '\n')
            length--;
        Part *part = NEW(Part);
        *part = (Part){format("%.*s ", (int)(code - 1 - names), names), copy_string(code, length)};
        list_append(&parts, part);
    }
    return &parts;
}

static void add_parts_defining(const char *name, List *parts)
{
    const char *word = format(" %s ", name);
    FOR_EACH (const Part, part, *all_parts())
        if (strstr(part->names, word))
            list_add_unique(parts, part);
}

bool prelude_defines(const char *name)
{
    List parts = {0};
    add_parts_defining(name, &parts);
    return parts.count > 0;
}

/* Adds the parts for each name in the code that follows 'qualifier'. */
static void add_parts_used(const char *code, const char *qualifier, List *parts)
{
    const size_t length = strlen(qualifier);
    for (const char *at = skip_blanks(code); *at; at = skip_blanks(at)) {
        const bool is_qualified = strncmp(at, qualifier, length) == 0;
        const char *name = is_qualified ? at + length : at;
        at = skip_lexeme(name);
        if (is_qualified && starts_identifier(*name))
            add_parts_defining(copy_string(name, (size_t)(at - name)), parts);
    }
}

const char *prelude_for(const char *code)
{
    List used = {0};
    add_parts_used(code, "gp::", &used);
    if (used.count == 0)
        return "";
    FOR_EACH (const Part, part, used)
        add_parts_used(part->code, "", &used);

    Text text = {0};
    text_print(&text, "namespace gp {\n\n");
    FOR_EACH (const Part, part, *all_parts())
        if (list_contains(&used, part))
            text_print(&text, "%s\n\n", part->code);
    text_print(&text, "} // namespace gp\n\n");
    return text_string(&text);
}
