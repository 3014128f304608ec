/* Has libclang parse the text as gcc would. */
#include <string.h>

#include "frontend/lowering.h"

enum {
    MOST_PARSES = 16 /* each settles one more level of calls of <tgmath.h> inside each other */
};

static const char *const fixed_arguments[] = {
    "-xc",
    "-undef",
    "-nostdinc",
    "-w",
    "-ferror-limit=0",
    "-fno-spell-checking",
    "-fno-trigraphs",
    /* gcc's types that clang lacks. */
    "-D_Float32=float",
    "-D_Float64=double",
    "-D_Float32x=double",
    "-D_Float64x=long double",
    "-D__float80=long double",
#ifdef __x86_64__
    "-D_Float128=__float128",
#else
    "-D_Float128=long double",
#endif
    "-D__malloc__(...)=__malloc__",
    /* Old C that gcc accepts, or else refuses by itself. */
    "-Wno-everything",
};

static const char *const shared_flags[] = {
    "-std=",           "-ansi",
    "-fshort-",        "-fno-short-",
    "-fsigned-char",   "-fno-signed-char",
    "-funsigned-char", "-fno-unsigned-char",
    "-fpack-struct",   "-fno-pack-struct",
    "-fms-extensions", "-fno-ms-extensions",
    "-fgnu89-inline",  "-fno-gnu89-inline",
    "-fasm",           "-fno-asm",
    "-mms-bitfields",  "-mno-ms-bitfields",
    "-mlong-double-",
};

static bool has_prefix(const char *flag, const char *prefix)
{
    return strncmp(flag, prefix, strlen(prefix)) == 0;
}

/* Whether the last of -fNAME and -fno-NAME is the first. */
static bool is_switched_on(const List *flags, const char *name)
{
    bool is_on = false;
    FOR_EACH (const char, flag, *flags) {
        if (strcmp(flag, format("-f%s", name)) == 0)
            is_on = true;
        else if (strcmp(flag, format("-fno-%s", name)) == 0)
            is_on = false;
    }
    return is_on;
}

/* Notes the flags that libclang does not know. */
static void read_flags(Lowering *lowering, const List *flags)
{
    lowering->has_openmp = is_switched_on(flags, "openmp");
    lowering->has_openacc = is_switched_on(flags, "openacc");
    lowering->marks_openmp = is_switched_on(flags, "gp-marks=openmp");
    lowering->marks_openacc = is_switched_on(flags, "gp-marks=openacc");
    lowering->has_float_constants = is_switched_on(flags, "single-precision-constant");
    FOR_EACH (const char, flag, *flags) {
        if (has_prefix(flag, "-fexec-charset="))
            lowering->has_foreign_charset = strcasecmp(flag, "-fexec-charset=utf-8") != 0;
        else if (strstr(flag, "signed-bitfields"))
            lowering->has_unsigned_bit_fields =
                has_prefix(flag, "-funsigned") || has_prefix(flag, "-fno-signed");
        else if (strcmp(flag, "-fsso-struct=big-endian") == 0)
            lowering->outline.reordered_from = 0;
    }
}

static List clang_arguments(const Lowering *lowering, const List *flags)
{
    List arguments = {0};
    FOR_EACH (const char, flag, *flags)
        for (size_t i = 0; i < sizeof shared_flags / sizeof *shared_flags; i++)
            if (has_prefix(flag, shared_flags[i]))
                list_append(&arguments, flag);
    for (size_t i = 0; i < sizeof fixed_arguments / sizeof *fixed_arguments; i++)
        list_append(&arguments, fixed_arguments[i]);
    list_append(&arguments, format("-fbracket-depth=%d", 2 * BRACKET_LIMIT));
    if (lowering->has_float_constants) {
        list_append(&arguments, "-Xclang");
        list_append(&arguments, "-cl-single-precision-constant");
    }
    return arguments;
}

static bool parse_once(Lowering *lowering, const List *arguments)
{
    struct CXUnsavedFile file = {"preprocessed.c", lowering->outline.parsed,
                                 (unsigned long)lowering->outline.length};
    if (lowering->translation)
        clang_disposeTranslationUnit(lowering->translation);
    lowering->translation = NULL;
    const enum CXErrorCode status = clang_parseTranslationUnit2(
        lowering->index, file.Filename, (const char *const *)arguments->items, arguments->count, &file, 1,
        CXTranslationUnit_KeepGoing, &lowering->translation);
    if (status != CXError_Success) {
        error((Location){.file = lowering->unit->path}, "libclang cannot parse this file with these flags");
        note((Location){0}, "'-fno-gp' builds the program without offloading");
        return false;
    }
    lowering->top_level = children_of(clang_getTranslationUnitCursor(lowering->translation));
    index_symbols(lowering);
    return true;
}

static bool collect_damage(Lowering *lowering)
{
    const unsigned count = clang_getNumDiagnostics(lowering->translation);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(lowering->translation, i);
        const bool is_error = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
        const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
        CXFile file = NULL;
        unsigned offset = 0;
        clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL, &offset);
        clang_disposeDiagnostic(diagnostic);
        if (is_error && !file) {
            error((Location){.file = lowering->unit->path}, "libclang cannot parse this file: %s", message);
            return false;
        }
        if (is_error)
            add_damage(lowering, (int)offset, message);
    }
    FOR_EACH (const char, word, lowering->outline.foreign_words)
        add_damage(lowering, (int)(word - lowering->outline.code), "a foreign byte order");
    return true;
}

static bool parse_until_settled(Lowering *lowering, const List *arguments, const List *calls)
{
    for (int parses = 1;; parses++) {
        if (!parse_once(lowering, arguments))
            return false;
        if (!correct_generic_calls(lowering, calls) || parses == MOST_PARSES)
            break;
    }
    lowering->damage = (List){0};
    distrust_unsettled_calls(lowering, calls);
    return collect_damage(lowering);
}

bool parse_text(Lowering *lowering, const Source *source)
{
    read_flags(lowering, &source->language_flags);
    const List arguments = clang_arguments(lowering, &source->language_flags);
    const List calls = guess_generic_calls(&lowering->outline);
    lowering->index = clang_createIndex(0, 0);
    return parse_until_settled(lowering, &arguments, &calls);
}

void dispose_parse(Lowering *lowering)
{
    if (lowering->translation)
        clang_disposeTranslationUnit(lowering->translation);
    if (lowering->index)
        clang_disposeIndex(lowering->index);
}
