#include "support/refusal.h"

#include "support/arena.h"

bool refuse(Refusal *refusal, const char *pattern, ...)
{
    if (refusal->reason)
        return false;
    va_list arguments;
    va_start(arguments, pattern);
    refusal->reason = format_list(pattern, arguments);
    va_end(arguments);
    return true;
}

void add_note(Refusal *refusal, Location location, const char *pattern, ...)
{
    Remark *entry = NEW(Remark);
    va_list arguments;
    va_start(arguments, pattern);
    *entry = (Remark){location, format_list(pattern, arguments)};
    va_end(arguments);
    list_append(&refusal->notes, entry);
}
