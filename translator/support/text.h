/* Strings in the arena, and indented text built a line at a time. A zeroed Text is empty. */
#ifndef GPCC_SUPPORT_TEXT_H
#define GPCC_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stddef.h>

#include "support/list.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef struct {
    char *bytes;
    size_t length, capacity;
    int indent; /* in levels, for text_line */
} Text;

char *format(const char *pattern, ...) PRINTF_LIKE(1);
char *format_list(const char *pattern, va_list arguments);
char *copy_string(const char *bytes, size_t length);
char *join(const List *strings, const char *separator);
/* A C string literal, quotes included, that spells exactly these bytes. */
char *quote(const char *bytes, size_t length);
char *quote_string(const char *string);

void text_append(Text *text, const char *bytes, size_t length);
void text_print(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
/* Writes the indentation, the formatted words and a newline. */
void text_line(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
const char *text_string(const Text *text);

#endif
