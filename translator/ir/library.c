/* The table of library functions that kernels may call, and the rules for printing from a kernel. */
#include "ir/library.h"

#include <string.h>

#include "ir/walk.h"

/* clang-format off */
#define PURE(name) {#name, LIBRARY_PURE}
#define WITH_FLOAT(name) PURE(name), PURE(name##f)
#define WITH_LONG(name) PURE(name), PURE(name##l), PURE(name##ll)

static const LibraryFunction library[] = {
    WITH_FLOAT(sin), WITH_FLOAT(cos), WITH_FLOAT(tan), WITH_FLOAT(asin), WITH_FLOAT(acos), WITH_FLOAT(atan),
    WITH_FLOAT(sinh), WITH_FLOAT(cosh), WITH_FLOAT(tanh), WITH_FLOAT(asinh), WITH_FLOAT(acosh),
    WITH_FLOAT(atanh), WITH_FLOAT(atan2), WITH_FLOAT(exp), WITH_FLOAT(exp2), WITH_FLOAT(exp10),
    WITH_FLOAT(expm1), WITH_FLOAT(log), WITH_FLOAT(log2), WITH_FLOAT(log10), WITH_FLOAT(log1p),
    WITH_FLOAT(sqrt), WITH_FLOAT(cbrt), WITH_FLOAT(hypot), WITH_FLOAT(pow), WITH_FLOAT(erf), WITH_FLOAT(erfc),
    WITH_FLOAT(lgamma), WITH_FLOAT(tgamma), WITH_FLOAT(j0), WITH_FLOAT(j1), WITH_FLOAT(jn), WITH_FLOAT(y0),
    WITH_FLOAT(y1), WITH_FLOAT(yn),

    WITH_FLOAT(ceil), WITH_FLOAT(floor), WITH_FLOAT(trunc), WITH_FLOAT(nearbyint), WITH_FLOAT(rint),
    WITH_FLOAT(lrint), WITH_FLOAT(llrint), WITH_FLOAT(round), WITH_FLOAT(lround), WITH_FLOAT(llround),
    WITH_FLOAT(fabs), WITH_FLOAT(fmod), WITH_FLOAT(remainder), WITH_FLOAT(copysign), WITH_FLOAT(nextafter),
    WITH_FLOAT(fdim), WITH_FLOAT(fmax), WITH_FLOAT(fmin), WITH_FLOAT(fma), WITH_FLOAT(logb),
    WITH_FLOAT(ilogb), WITH_FLOAT(ldexp), WITH_FLOAT(scalbn), WITH_FLOAT(scalbln),

    WITH_FLOAT(inf), WITH_FLOAT(huge_val), WITH_FLOAT(nan), WITH_FLOAT(isnan), WITH_FLOAT(isinf),
    WITH_FLOAT(finite), WITH_FLOAT(signbit), PURE(isinf_sign), PURE(isfinite), PURE(isnormal),
    PURE(fpclassify), PURE(isgreater), PURE(isgreaterequal), PURE(isless), PURE(islessequal),
    PURE(islessgreater), PURE(isunordered),

    WITH_FLOAT(creal), WITH_FLOAT(cimag), WITH_FLOAT(conj), WITH_FLOAT(cabs), WITH_FLOAT(carg),
    WITH_FLOAT(cproj), WITH_FLOAT(cexp), WITH_FLOAT(clog), WITH_FLOAT(csqrt), WITH_FLOAT(cpow),
    WITH_FLOAT(csin), WITH_FLOAT(ccos), WITH_FLOAT(ctan), WITH_FLOAT(csinh), WITH_FLOAT(ccosh),
    WITH_FLOAT(ctanh), WITH_FLOAT(casin), WITH_FLOAT(cacos), WITH_FLOAT(catan), WITH_FLOAT(casinh),
    WITH_FLOAT(cacosh), WITH_FLOAT(catanh),

    PURE(abs), PURE(labs), PURE(llabs), PURE(imaxabs), WITH_LONG(popcount), WITH_LONG(parity), WITH_LONG(clz),
    WITH_LONG(ctz), WITH_LONG(ffs), PURE(bswap16), PURE(bswap32), PURE(bswap64), PURE(expect),

    {"frexp", LIBRARY_OUTPUTS}, {"frexpf", LIBRARY_OUTPUTS}, {"modf", LIBRARY_OUTPUTS},
    {"modff", LIBRARY_OUTPUTS}, {"remquo", LIBRARY_OUTPUTS}, {"remquof", LIBRARY_OUTPUTS},
    {"sincos", LIBRARY_OUTPUTS}, {"sincosf", LIBRARY_OUTPUTS},

    {"memcpy", LIBRARY_COPY}, {"memmove", LIBRARY_COPY}, {"memset", LIBRARY_FILL},

    {"printf", LIBRARY_PRINT}, {"fprintf", LIBRARY_PRINT}, {"puts", LIBRARY_PRINT}, {"fputs", LIBRARY_PRINT},
    {"putchar", LIBRARY_PRINT}, {"putc", LIBRARY_PRINT}, {"fputc", LIBRARY_PRINT}, {"fflush", LIBRARY_PRINT},

    {"exit", LIBRARY_STOP}, {"abort", LIBRARY_STOP}, {"__assert_fail", LIBRARY_STOP},
    {UNKNOWN_CALLEE, LIBRARY_STOP},
};
/* clang-format on */

const LibraryFunction *library_function_named(const char *name)
{
    for (size_t i = 0; i < sizeof library / sizeof *library; i++)
        if (strcmp(library[i].name, name) == 0)
            return &library[i];
    return NULL;
}

const LibraryFunction *find_library_function(const Function *function)
{
    static const char prefix[] = "__builtin_";
    const bool is_built_in = strncmp(function->name, prefix, strlen(prefix)) == 0;
    /* What only the user declares, such as a 'y1' of their own, may be defined in another file. */
    if (function->body || !(function->is_system || is_built_in))
        return NULL;
    return library_function_named(function->name + (is_built_in ? strlen(prefix) : 0));
}

int stream_number(const Expr *expr)
{
    expr = without_conversions(expr);
    if (expr->kind != EXPR_VARIABLE || expr->variable->storage != STORAGE_EXTERNAL)
        return 0;
    if (strcmp(expr->variable->name, "stdout") == 0)
        return 1;
    return strcmp(expr->variable->name, "stderr") == 0 ? 2 : 0;
}

/* Adds the text of each literal that the expression may be. False if it may be anything else. */
static bool collect_literals(const Expr *expr, List *literals)
{
    expr = without_conversions(expr);
    if (expr->kind == EXPR_CONDITIONAL)
        return collect_literals(expr->operands[1], literals) && collect_literals(expr->operands[2], literals);
    if (expr->kind != EXPR_DECAY || expr->operands[0]->kind != EXPR_STRING || expr->type->element->size != 1)
        return false;
    list_append(literals, copy_string(expr->operands[0]->bytes, (size_t)expr->operands[0]->type->size));
    return true;
}

static bool is_literal(const Expr *expr)
{
    List literals = {0};
    return collect_literals(expr, &literals);
}

static bool suits_conversion(const Expr *argument, char conversion)
{
    if (conversion == 's')
        return is_literal(argument);
    if (strchr("aAeEfFgG", conversion))
        return argument->type->kind == TYPE_REAL;
    return is_integer(argument->type) && argument->type->size <= (long)sizeof(long);
}

/* The call's arguments from number 'next' on are those of the format. */
static const char *why_format_cannot_print(const char *pattern, const Expr *call, int next)
{
    for (const char *start = strchr(pattern, '%'); start;) {
        const char *modifiers = start + 1 + strspn(start + 1, "-+ #'0123456789.*");
        const char *conversion = modifiers + strspn(modifiers, "hlqjzt");
        const char *spelling = copy_string(start, (size_t)(conversion - start) + (*conversion != '\0'));
        const bool is_wide = conversion > modifiers && (*conversion == 's' || *conversion == 'c');
        if (!*conversion || !strchr("%diouxXcsaAeEfFgG", *conversion) || is_wide)
            return format("its format uses '%s'", spelling);

        for (const char *at = start; at <= conversion && *conversion != '%'; at++) {
            if (*at != '*' && at != conversion)
                continue;
            if (next == call->operand_count)
                return format("it has no argument for '%s'", spelling);
            if (!suits_conversion(call->operands[next++], *at))
                return format("its argument for '%s' %s", spelling,
                              *at == 's' ? "is not a string literal" : "has another type");
        }
        start = strchr(conversion + 1, '%');
    }
    return NULL;
}

/* The position of the function's FILE argument, or -1. */
static int stream_position(const char *name)
{
    if (strcmp(name, "fprintf") == 0 || strcmp(name, "fflush") == 0)
        return 0;
    return strcmp(name, "fputs") == 0 || strcmp(name, "fputc") == 0 || strcmp(name, "putc") == 0 ? 1 : -1;
}

const char *why_call_cannot_print(const Expr *call)
{
    const char *name = find_library_function(call->function)->name;
    const int stream = stream_position(name);
    if (stream >= 0 && (stream >= call->operand_count || !stream_number(call->operands[stream])))
        return "its stream is neither 'stdout' nor 'stderr'";

    if (strcmp(name, "printf") == 0 || strcmp(name, "fprintf") == 0) {
        const int position = stream + 1;
        List formats = {0};
        if (position >= call->operand_count || !collect_literals(call->operands[position], &formats))
            return "its format is not a string literal";
        FOR_EACH (const char, pattern, formats) {
            const char *reason = why_format_cannot_print(pattern, call, position + 1);
            if (reason)
                return reason;
        }
    }
    for (int i = 0; i < call->operand_count; i++) {
        const Expr *argument = call->operands[i];
        if (i == stream || suits_conversion(argument, 'd') || suits_conversion(argument, 'g'))
            continue;
        if (argument->type->kind != TYPE_POINTER || !is_literal(argument))
            return format("its argument %d is neither a number nor a string literal", i + 1);
    }
    return NULL;
}
