#include "analysis/supplied_functions.h"

#include <string.h>

#include "frontend/frontend.h"
#include "ir/library.h"

/* The generators give glibc's sequences. The trace checks what 'free' is given. */
static const char text[] =
    "# 1 \"<C library>\"\n"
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
    "}\n"
    "void free(void *block) {}\n"
    "typedef struct { int quot, rem; } div_t;\n"
    "typedef struct { long quot, rem; } ldiv_t;\n"
    "div_t div(int left, int right) { return (div_t){left / right, left % right}; }\n"
    "ldiv_t ldiv(long left, long right) { return (ldiv_t){left / right, left % right}; }\n"
    "static unsigned long rand48_multiplier, rand48_addend;\n"
    "static unsigned long step_48_bits(unsigned short *state) {\n"
    "    unsigned long bits = (unsigned long)state[2] << 32 | (unsigned long)state[1] << 16 | state[0];\n"
    "    bits = (bits * rand48_multiplier + rand48_addend) & 0xffffffffffff;\n"
    "    state[0] = bits, state[1] = bits >> 16, state[2] = bits >> 32;\n"
    "    return bits;\n"
    "}\n"
    "double erand48(unsigned short *state) { return step_48_bits(state) * 0x1p-48; }\n"
    "long nrand48(unsigned short *state) { return step_48_bits(state) >> 17; }\n"
    "long jrand48(unsigned short *state) { return (int)(step_48_bits(state) >> 16); }\n"
    "static int step_32_bits(unsigned *state) { return (*state = *state * 1103515245 + 12345) >> 16; }\n"
    "int rand_r(unsigned *state) {\n"
    "    int high = step_32_bits(state) & 2047;\n"
    "    int middle = step_32_bits(state) & 1023;\n"
    "    return high << 20 | middle << 10 | (step_32_bits(state) & 1023);\n"
    "}\n"
    "extern int signgam;\n"
    "static int sign_of_gamma(double x) {\n"
    "    double whole = __builtin_floor(x);\n"
    "    if (x == 0) return __builtin_signbit(x) ? -1 : 1;\n"
    "    return x < 0 && x != whole && __builtin_fmod(whole, 2) != 0 ? -1 : 1;\n"
    "}\n"
    "double signed_lgamma(double x) { signgam = sign_of_gamma(x); return __builtin_lgamma(x); }\n"
    "float signed_lgammaf(float x) { signgam = sign_of_gamma(x); return __builtin_lgammaf(x); }\n";

static const Function *supplied_function_named(const char *name)
{
    static const Unit *unit;
    if (!strstr(text, format("%s(", name)))
        return NULL;
    if (!unit) {
        unit = parse_unit(&(Source){.path = "<C library>", .text = text, .length = strlen(text)});
        FOR_EACH (Function, own, unit->functions)
            own->is_system = true;
        FOR_EACH (Variable, variable, unit->variables)
            variable->is_library_state = variable->storage == STORAGE_INTERNAL;
    }
    FOR_EACH (const Function, own, unit->functions)
        if (strcmp(own->name, name) == 0)
            return own;
    return NULL;
}

const Function *find_supplied_function(const Function *function)
{
    return function->is_system && !function->body ? supplied_function_named(function->name) : NULL;
}

static bool names_signgam(const Unit *unit)
{
    FOR_EACH (const Variable, variable, unit->variables)
        if (variable->storage == STORAGE_EXTERNAL && strcmp(variable->name, "signgam") == 0)
            return true;
    return false;
}

const Function *find_signed_gamma(const Function *function, const Unit *unit, const List *program)
{
    const LibraryFunction *library = find_library_function(function);
    if (!library || strncmp(library->name, "lgamma", strlen("lgamma")) != 0)
        return NULL;
    bool can_tell = names_signgam(unit);
    FOR_EACH (const Unit, other, *program)
        can_tell |= names_signgam(other);
    return can_tell ? supplied_function_named(format("signed_%s", library->name)) : NULL;
}
