#include "analysis/string_functions.h"

#include <string.h>

#include "frontend/frontend.h"

static const char text[] = "# 1 \"<string.h>\"\n"
                           "typedef unsigned long size_t;\n"
                           "size_t strlen(const char *text) {\n"
                           "    long length = 0;\n"
                           "    while (text[length]) length++;\n"
                           "    return length;\n"
                           "}\n"
                           "int memcmp(const void *left, const void *right, size_t size) {\n"
                           "    const unsigned char *first = left, *second = right;\n"
                           "    for (size_t i = 0; i < size; i++)\n"
                           "        if (first[i] != second[i]) return first[i] - second[i];\n"
                           "    return 0;\n"
                           "}\n"
                           "int strncmp(const char *left, const char *right, size_t size) {\n"
                           "    for (size_t i = 0; i < size; i++)\n"
                           "        if (left[i] != right[i] || !left[i])\n"
                           "            return (unsigned char)left[i] - (unsigned char)right[i];\n"
                           "    return 0;\n"
                           "}\n"
                           "int strcmp(const char *left, const char *right) {\n"
                           "    long i = 0;\n"
                           "    while (left[i] && left[i] == right[i]) i++;\n"
                           "    return (unsigned char)left[i] - (unsigned char)right[i];\n"
                           "}\n"
                           "char *strcpy(char *to, const char *from) {\n"
                           "    for (long i = 0; (to[i] = from[i]); i++) continue;\n"
                           "    return to;\n"
                           "}\n";

const Function *find_string_function(const Function *function)
{
    static const Unit *unit;
    if (!function->is_system || function->body || !strstr(text, format("%s(", function->name)))
        return NULL;
    if (!unit)
        unit = parse_unit(&(Source){.path = "<string.h>", .text = text, .length = strlen(text)});
    FOR_EACH (const Function, own, unit->functions)
        if (strcmp(own->name, function->name) == 0)
            return own;
    return NULL;
}
