/* Formats the records that kernels print, with the host's own printf. */
#include "execute/printout.h"

#include "support/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD = sizeof(long),
    MAX_SPECIFICATION = 80
};

typedef struct {
    const char *next, *end;
} Words;

static long take_integer(Words *words)
{
    long value = 0;
    if (words->end - words->next >= WORD) {
        memcpy(&value, words->next, WORD);
        words->next += WORD;
    }
    return value;
}

static double take_real(Words *words)
{
    long bits = take_integer(words);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static const char *take_string(Words *words)
{
    const char *text = words->next;
    size_t room = (size_t)(words->end - text), length = strnlen(text, room);
    if (length == room)
        return "";
    words->next += (length / WORD + 1) * WORD;
    return text;
}

/* Copies a conversion up to its letter, with numbers in place of its stars. Returns where the letter is. */
static const char *copy_specification(const char *format, Words *words, char *specification)
{
    const char *limit = specification + MAX_SPECIFICATION - 16;
    char *out = specification;
    *out++ = '%';
    for (format++; *format && strchr("#0-+ '123456789.*hlLqjzt", *format); format++) {
        if (out >= limit || *format == 'L')
            continue;
        if (*format != '*') {
            *out++ = *format;
            continue;
        }
        int number = (int)take_integer(words);
        if (out[-1] == '.' && number < 0)
            out--;
        else
            out += sprintf(out, "%d", number);
    }
    out[0] = *format;
    out[1] = '\0';
    return format;
}

static void print_conversion(FILE *stream, const char *specification, char letter, Words *words)
{
    if (letter == '%')
        fputc('%', stream);
    else if (letter == 's')
        fprintf(stream, specification, take_string(words));
    else if (letter == 'p')
        fprintf(stream, specification, (void *)take_integer(words));
    else if (strchr("aAeEfFgG", letter))
        fprintf(stream, specification, take_real(words));
    else if (!strchr("diouxXbBc", letter))
        fputs(specification, stream);
    else if (strpbrk(specification, "lqjzt"))
        fprintf(stream, specification, take_integer(words));
    else
        fprintf(stream, specification, (int)take_integer(words));
}

static void print_record(FILE *stream, Words words)
{
    const char *format = take_string(&words);
    for (;;) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, stream);
        if (!format[plain])
            break;
        char specification[MAX_SPECIFICATION];
        format = copy_specification(format + plain, &words, specification);
        if (!*format)
            break;
        print_conversion(stream, specification, *format++, &words);
    }
}

void gpcc_add_log(Printout *printout, const char *records, size_t size)
{
    char *text = NULL;
    size_t text_size = 0;
    FILE *buffer = open_memstream(&text, &text_size);
    if (!buffer)
        gpcc_fatal(NULL, "out of host memory");
    for (size_t offset = 0; offset < size;) {
        Words words = {records + offset, records + size};
        size_t length = (size_t)take_integer(&words);
        if (length < WORD || length % WORD != 0 || length > size - offset)
            break;
        offset += length;
        words.end = records + offset;
        const long now = take_integer(&words), stream = take_integer(&words);
        fseek(buffer, 0, SEEK_SET);
        print_record(buffer, words);
        fflush(buffer);
        gpcc_add_text(printout, now, stream, text, text_size);
    }
    fclose(buffer);
    free(text);
}
