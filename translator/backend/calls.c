/* Spells calls: of the user's functions, of the C library, and of what prints or stops. */
#include <string.h>

#include "backend/cuda/prelude.h"
#include "backend/printer.h"
#include "ir/build.h"
#include "ir/library.h"
#include "target/interface.h"

Phrase call_of(const char *callee, const List *arguments)
{
    return postfix(format("%s(%s)", callee, join(arguments, ", ")));
}

const char *argument(Phrase phrase)
{
    return bound(phrase, BINDS_ASSIGNMENT);
}

static bool is_named(const LibraryFunction *library, const char *name)
{
    return strcmp(library->name, name) == 0;
}

static Phrase user_call(Printer *printer, const Expr *call)
{
    List arguments = {0};
    List effects = {0};
    for (int i = 0; i < call->operand_count; i++) {
        /* A printed function never reads variable arguments. */
        if (i < call->function->parameters.count)
            list_append(&arguments, argument(converted(printer, call->operands[i])));
        else if (has_effects(call->operands[i]))
            list_append(&effects, argument(effect(printer, call->operands[i])));
    }
    const char *name = printer->frame->function ? define_function(printer, call->function)
                                                : define_entry(printer, call->function);
    const Phrase text = call_of(name, &arguments);
    if (effects.count == 0)
        return text;
    return (Phrase){format("%s, %s", join(&effects, ", "), text.text), BINDS_COMMA};
}

/* A string literal, or a choice between them, with its own type. */
static Phrase text_phrase(Printer *printer, const Expr *expr)
{
    const Expr *inner = without_conversions(expr);
    if (inner->kind == EXPR_DECAY && inner->operands[0]->kind == EXPR_STRING &&
        string_literal(inner->operands[0]))
        return postfix(string_literal(inner->operands[0]));
    if (inner->kind != EXPR_CONDITIONAL)
        return prefixed("(const char *)", address_phrase(printer, expr));
    const char *condition = bound(truth(printer, inner->operands[0]), BINDS_OR);
    const char *first = bound(text_phrase(printer, inner->operands[1]), BINDS_OR);
    return (Phrase){format("%s ? %s : %s", condition, first, text_phrase(printer, inner->operands[2]).text),
                    BINDS_CONDITIONAL};
}

/* Symbols that have no '__builtin_' spelling get names of our own, whatever the user has declared. */
static const char *host_symbol(Printer *printer, const char *name, const char *result, const char *parameters)
{
    const char *text = format("extern %s" OWN_NAME "%s __asm__(\"%s\");\n", result, parameters, name);
    return define_once(printer, name, text, DEFINES_TABLE);
}

/* Kernels and tasks that print have one. */
static Variable *status_parameter(const Printer *printer)
{
    if (printer->frame->function)
        FOR_EACH (Variable, parameter, printer->frame->function->parameters)
            if (parameter->type == status_type())
                return parameter;
    return NULL;
}

/* Each has exactly its type, since C++ picks among overloads by type. */
static List library_arguments(Printer *printer, const LibraryFunction *library, const Expr *call)
{
    const bool takes_text =
        library->kind == LIBRARY_PRINT || is_named(library, "nan") || is_named(library, "nanf");
    List arguments = {0};
    for (int i = 0; i < call->operand_count; i++) {
        const Expr *operand = call->operands[i];
        const int stream = library->kind == LIBRARY_PRINT ? stream_number(operand) : 0;
        if (stream && !status_parameter(printer))
            list_append(&arguments, host_symbol(printer, stream == 1 ? "stdout" : "stderr", "void *", ""));
        else if (stream)
            continue;
        else if (operand->type->kind != TYPE_POINTER)
            list_append(&arguments, argument(phrase(printer, operand)));
        else if (takes_text)
            list_append(&arguments, argument(text_phrase(printer, operand)));
        else if (library->kind == LIBRARY_COPY && i == 1)
            list_append(&arguments, argument(address_phrase(printer, operand)));
        else
            list_append(&arguments, argument(phrase(printer, operand)));
    }
    return arguments;
}

static Phrase host_library_call(Printer *printer, const LibraryFunction *library, const List *arguments)
{
    if (is_named(library, "fflush"))
        return call_of(host_symbol(printer, "fflush", "int ", "(void *)"), arguments);
    return call_of(format("__builtin_%s", library->name), arguments);
}

/* Everything is printed through the log, as if by fprintf. */
static Phrase logged_print(Printer *printer, const LibraryFunction *library, const Expr *call)
{
    const char *status = place(printer, new_reference(status_parameter(printer))).text;
    int stream = 1;
    for (int i = 0; i < call->operand_count; i++)
        if (stream_number(call->operands[i]))
            stream = stream_number(call->operands[i]);
    List arguments = {0};
    list_append(&arguments, printer->is_cuda ? status : format("&%s", status));
    list_append(&arguments,
                format("%s%s", printer->is_cuda ? "gp::" : "", stream == 1 ? "GPCC_STDOUT" : "GPCC_STDERR"));
    if (is_named(library, "fflush")) {
        arguments.items[1] = (void *)format("%s | %sGPCC_FLUSH", (const char *)arguments.items[1],
                                            printer->is_cuda ? "gp::" : "");
        list_append(&arguments, "\"\"");
    } else if (is_named(library, "puts")) {
        list_append(&arguments, "\"%s\\n\"");
    } else if (is_named(library, "fputs")) {
        list_append(&arguments, "\"%s\"");
    } else if (strstr(library->name, "putc")) {
        list_append(&arguments, "\"%c\"");
    }
    const List values = library_arguments(printer, library, call);
    list_extend(&arguments, &values);
    return call_of(printer->is_cuda ? "gp::print" : "gpcc_print", &arguments);
}

/* Where CUDA lacks a function, or gives it another result, the prelude has 'c_NAME'. One template
   serves for 'NAME', 'NAMEf', 'NAMEl' and 'NAMEll'. NULL where CUDA's own will do. */
static const char *helper_for(const char *name)
{
    static const char *const suffixes[] = {"", "f", "l", "ll"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        const size_t stem = strlen(name) - strlen(suffixes[i]);
        const char *helper = format("c_%.*s", (int)stem, name);
        if (strcmp(name + stem, suffixes[i]) == 0 && prelude_defines(helper))
            return format("gp::%s", helper);
    }
    return NULL;
}

static bool is_any_of(const LibraryFunction *library, const char *names)
{
    return strstr(names, format(" %s ", library->name)) != NULL;
}

static Phrase cuda_library_call(Printer *printer, const LibraryFunction *library, const Expr *call)
{
    if (is_any_of(library, " inf inff huge_val huge_valf "))
        return postfix(format("gp::infinity<%s>()", type_name(printer, call->type)));
    if (is_any_of(library, " nan nanf "))
        return postfix(format("gp::quiet_nan<%s>()", type_name(printer, call->type)));
    if (is_named(library, "expect"))
        return phrase(printer, call->operands[0]);
    if (is_any_of(library, " creal crealf cimag cimagf ")) {
        Expr *part = new_expr(EXPR_PART, call->type, 1, call->operands[0]);
        part->integer = is_any_of(library, " cimag cimagf ");
        return place(printer, part);
    }

    const List arguments = library_arguments(printer, library, call);
    const char *helper = helper_for(library->name);
    return call_of(helper ? helper : library->name, &arguments);
}

Phrase call_phrase(Printer *printer, const Expr *call)
{
    if (call->function->body)
        return user_call(printer, call);
    const LibraryFunction *library = find_library_function(call->function);
    if (!library)
        internal_error(call->location, "a call of '%s', which has no body, reached the printer",
                       call->function->name);
    if (library->kind == LIBRARY_PRINT && status_parameter(printer))
        return logged_print(printer, library, call);
    Phrase text;
    if (printer->is_cuda) {
        text = cuda_library_call(printer, library, call);
    } else {
        const List arguments = library_arguments(printer, library, call);
        text = host_library_call(printer, library, &arguments);
    }
    /* These give a 'long long', which the IR does not tell from a 'long'. */
    return is_any_of(library, " llabs llrint llrintf llround llroundf ") ? cast(printer, call->type, text)
                                                                         : text;
}
