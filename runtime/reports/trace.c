/* GP_TRACE: a timeline in Chrome's trace format. Each thread has a track, and one more for its kernels. */
#include "reports/output.h"

#include "support/message.h"
#include "support/settings.h"

#include <unistd.h>

enum {
    /* About what a viewer can still open. */
    MAX_EVENTS = 1000000
};

typedef struct {
    Event event;
    int thread;
} Entry;

static struct {
    Entry *items;
    size_t count, capacity;
} entries;
static int thread_count;
static __thread int own_number; /* from 1 */

void gpcc_add_to_trace(const Event *event)
{
    if (!gpcc_settings.trace_path || entries.count == MAX_EVENTS)
        return;
    if (own_number == 0)
        own_number = ++thread_count;
    APPEND(&entries, (Entry){*event, own_number});
}

void gpcc_clear_trace(void)
{
    entries.count = 0;
}

static void write_entry(FILE *file, const Entry *entry, int process, double origin)
{
    static const char *const categories[] = {"start", "host threads", "kernel", "upload", "download"};
    const Event *event = &entry->event;
    char name[256];
    if (event->kind == EVENT_UPLOAD || event->kind == EVENT_DOWNLOAD)
        snprintf(name, sizeof name, "%s %s", categories[event->kind], event->name);
    else if (event->site)
        snprintf(name, sizeof name, "%s:%ld", event->name, event->site->line);
    else
        snprintf(name, sizeof name, "%s", event->name);
    fputs(",\n{\"name\": ", file);
    gpcc_write_string(file, name);
    fprintf(file,
            ", \"cat\": \"%s\", \"ph\": \"X\", \"pid\": %d, \"tid\": %d, \"ts\": ", categories[event->kind],
            process, 2 * entry->thread + (event->kind == EVENT_KERNEL));
    gpcc_write_real(file, (event->start - origin) * 1e6);
    fputs(", \"dur\": ", file);
    gpcc_write_real(file, event->seconds * 1e6);
    fprintf(file, ", \"args\": {\"bytes\": %zu", event->bytes);
    if (event->site) {
        fputs(", \"file\": ", file);
        gpcc_write_string(file, event->site->file);
        fprintf(file, ", \"line\": %ld", event->site->line);
    }
    fputs("}}", file);
}

void gpcc_write_trace(bool is_forked_child)
{
    FILE *file = gpcc_open_report(gpcc_settings.trace_path, is_forked_child);
    if (!file)
        return;
    int process = (int)getpid();
    fprintf(file,
            "{\"traceEvents\": [\n{\"name\": \"process_name\", \"ph\": \"M\", \"pid\": %d, "
            "\"args\": {\"name\": \"gpcc\"}}",
            process);
    for (int track = 2; track < 2 * (thread_count + 1); track++)
        fprintf(file,
                ",\n{\"name\": \"thread_name\", \"ph\": \"M\", \"pid\": %d, \"tid\": %d, "
                "\"args\": {\"name\": \"%sthread %d\"}}",
                process, track, track % 2 ? "kernels of " : "", track / 2);
    double origin = gpcc_profile_clock();
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].event.start < origin)
            origin = entries.items[i].event.start;
    }
    for (size_t i = 0; i < entries.count; i++)
        write_entry(file, &entries.items[i], process, origin);
    fputs("\n]}\n", file);
    gpcc_close_report(file, gpcc_settings.trace_path);
    if (entries.count == MAX_EVENTS)
        gpcc_warn(NULL, "the trace holds only the first %d events", MAX_EVENTS);
}
