/* Prints messages as gcc does, so that editors and build logs understand them. */
#include "support/diagnostic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/source_line.h"

enum {
    INTERNAL_ERROR_STATUS = 4
};

typedef struct {
    const char *label, *colour;
} Severity;

static const Severity error_severity = {"error", "01;31"};
static const Severity warning_severity = {"warning", "01;35"};
static const Severity remark_severity = {"remark", "01;32"};
static const Severity note_severity = {"note", "01;36"};
static const Severity internal_severity = {"internal compiler error", "01;31"};

static DiagnosticOptions options;
static bool is_muted;
static int errors;
static const Severity *last_shown = &error_severity; /* NULL if the last message was hidden */

static Text held;
static int hold_count;

void configure_diagnostics(DiagnosticOptions wanted)
{
    options = wanted;
}

bool mute_advice(bool mutes)
{
    const bool was_muted = is_muted;
    is_muted = mutes;
    return was_muted;
}

int error_count(void)
{
    return errors;
}

Hold hold_messages(void)
{
    hold_count++;
    return (Hold){held.length, errors};
}

static void show_held(void)
{
    /* One write, so that the messages of a parallel build do not mingle. */
    fwrite(text_string(&held), 1, held.length, stderr);
    held = (Text){0};
}

void release_messages(void)
{
    if (--hold_count == 0)
        show_held();
}

void drop_messages(Hold hold)
{
    Text kept = {0};
    text_append(&kept, text_string(&held), hold.length);
    held = kept;
    errors = hold.errors;
    release_messages();
}

static const char *paint(const char *colour, const char *text)
{
    return options.colour ? format("\033[%sm\033[K%s\033[m\033[K", colour, text) : text;
}

static void show_caret(Text *output, const Severity *severity, const SourceLine *source)
{
    Text underline = {0};
    for (int i = 0; i == 0 || i < source->width; i++)
        text_append(&underline, i == 0 ? "^" : "~", 1);
    const char *number = format("%5d", source->line);
    const int margin = (int)strlen(number);
    text_print(output, "%s | %s\n", number, source->text);
    text_print(output, "%*s | %*s%s\n", margin, "", source->column - 1, "",
               paint(severity->colour, text_string(&underline)));
}

static void report(const Severity *severity, Location location, const char *pattern, va_list arguments)
{
    SourceLine source = {0};
    const char *place = "gpcc:";
    if (location.file) {
        source = find_source_line(location);
        place = format("%s:", location.file);
        if (source.line > 0)
            place = format("%s%d:", place, source.line);
        if (source.line > 0 && source.column > 0)
            place = format("%s%d:", place, source.column);
    }
    Text output = {0};
    text_print(&output, "%s %s %s\n", paint("01", place),
               paint(severity->colour, format("%s:", severity->label)), format_list(pattern, arguments));
    if (source.text && source.column > 0 && !options.hide_caret && last_shown != &remark_severity)
        show_caret(&output, severity, &source);
    text_append(&held, output.bytes, output.length);
    if (hold_count == 0)
        show_held();
}

void error(Location location, const char *pattern, ...)
{
    errors++;
    last_shown = options.hide_errors ? NULL : &error_severity;
    if (!last_shown)
        return;
    va_list arguments;
    va_start(arguments, pattern);
    report(last_shown, location, pattern, arguments);
    va_end(arguments);
}

void warning(Location location, const char *pattern, ...)
{
    last_shown = options.hide_warnings || is_muted ? NULL : &warning_severity;
    if (!last_shown)
        return;
    va_list arguments;
    va_start(arguments, pattern);
    report(last_shown, location, pattern, arguments);
    va_end(arguments);
}

void remark(Location location, const char *pattern, ...)
{
    last_shown = options.remarks && !is_muted ? &remark_severity : NULL;
    if (!last_shown)
        return;
    va_list arguments;
    va_start(arguments, pattern);
    report(last_shown, location, pattern, arguments);
    va_end(arguments);
}

void note(Location location, const char *pattern, ...)
{
    if (!last_shown)
        return;
    va_list arguments;
    va_start(arguments, pattern);
    report(&note_severity, location, pattern, arguments);
    va_end(arguments);
}

void internal_error(Location location, const char *pattern, ...)
{
    last_shown = &internal_severity;
    hold_count = 0;
    va_list arguments;
    va_start(arguments, pattern);
    report(last_shown, location, pattern, arguments);
    va_end(arguments);
    note((Location){0}, "this is a bug in gpcc; '-fno-gp' builds the program without offloading");
    exit(INTERNAL_ERROR_STATUS);
}
