#include "execute/printout.h"

#include "support/message.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_TEXT = 256
};

typedef struct {
    long now, stream;
    size_t begin, size; /* in the text */
    size_t number;      /* in the order of arrival */
} Entry;

struct Printout {
    pthread_mutex_t lock;
    struct {
        Entry *items;
        size_t count, capacity;
    } entries;
    char *text;
    size_t size, capacity;
};

Printout *gpcc_new_printout(void)
{
    Printout *printout = gpcc_allocate(sizeof *printout);
    pthread_mutex_init(&printout->lock, NULL);
    return printout;
}

void gpcc_add_text(Printout *printout, long now, long stream, const char *text, size_t size)
{
    pthread_mutex_lock(&printout->lock);
    Entry *entries = printout->entries.items;
    const size_t count = printout->entries.count;
    if (count > 0 && entries[count - 1].now == now && entries[count - 1].stream == stream)
        entries[count - 1].size += size;
    else
        APPEND(&printout->entries, (Entry){now, stream, printout->size, size, count});
    printout->text = gpcc_reserve(printout->text, &printout->capacity, printout->size + size + 1, 1);
    memcpy(printout->text + printout->size, text, size);
    printout->size += size;
    pthread_mutex_unlock(&printout->lock);
}

int gpcc_print(const struct gpcc_status *status, int stream, const char *format, ...)
{
    if (!status->log)
        return 0;
    char short_text[SHORT_TEXT], *text = short_text;
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof short_text, format, arguments);
    va_end(arguments);
    if (size >= SHORT_TEXT) {
        text = gpcc_allocate((size_t)size + 1);
        va_start(arguments, format);
        size = vsnprintf(text, (size_t)size + 1, format, arguments);
        va_end(arguments);
    }
    gpcc_add_text((Printout *)status->log, status->now, stream, text, size > 0 ? (size_t)size : 0);
    if (text != short_text)
        free(text);
    return 0;
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if (a->now != b->now)
        return a->now < b->now ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void gpcc_write_printout(Printout *printout)
{
    if (printout->entries.count > 0)
        qsort(printout->entries.items, printout->entries.count, sizeof(Entry), compare_entries);
    for (size_t i = 0; i < printout->entries.count; i++) {
        const Entry *entry = &printout->entries.items[i];
        FILE *stream = entry->stream & GPCC_STDERR ? stderr : stdout;
        fwrite(printout->text + entry->begin, 1, entry->size, stream);
        if (entry->stream & GPCC_FLUSH)
            fflush(stream);
    }
}

void gpcc_clear_printout(Printout *printout)
{
    printout->entries.count = printout->size = 0;
}

void gpcc_free_printout(Printout *printout)
{
    pthread_mutex_destroy(&printout->lock);
    free(printout->entries.items);
    free(printout->text);
    free(printout);
}
