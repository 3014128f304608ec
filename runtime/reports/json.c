/* GP_PROFILE as JSON. */
#include "reports/output.h"

#include "support/message.h"
#include "support/settings.h"
#include "transfer/transfer.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

FILE *gpcc_open_report(const char *path, bool is_forked_child)
{
    char rank[32] = "", child[32] = "", name[PATH_MAX + 80];
    if (gpcc_settings.rank >= 0)
        snprintf(rank, sizeof rank, ".rank%d", gpcc_settings.rank);
    if (is_forked_child)
        snprintf(child, sizeof child, ".pid%d", (int)getpid());
    snprintf(name, sizeof name, "%.*s%s%s.json", (int)(strlen(path) - strlen(".json")), path, rank, child);
    FILE *file = fopen(name, "we");
    if (!file)
        gpcc_warn(NULL, "cannot write '%s': %s", name, strerror(errno));
    return file;
}

void gpcc_close_report(FILE *file, const char *path)
{
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed)
        gpcc_warn(NULL, "cannot write '%s': %s", path, strerror(errno));
}

/* The length of the UTF-8 sequence that 'text' starts with, or 0. */
static int sequence_length(const unsigned char *text)
{
    int length = *text >= 0xf5 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc2 ? 2 : 0;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    }
    return length;
}

void gpcc_write_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)(text ? text : ""); *at;) {
        int length = sequence_length(at);
        if (length > 0)
            fprintf(file, "%.*s", length, (const char *)at);
        else if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", *at);
        else
            fputc(*at, file);
        at += length > 0 ? length : 1;
    }
    fputc('"', file);
}

void gpcc_write_real(FILE *file, double value)
{
    long whole = value > 0 ? (long)value : 0;
    fprintf(file, "%ld.%09ld", whole, value > 0 ? (long)((value - (double)whole) * 1e9) : 0);
}

static void write_text(FILE *file, const char *key, const char *text)
{
    fprintf(file, "\"%s\": ", key);
    gpcc_write_string(file, text);
    fputs(", ", file);
}

static void write_seconds(FILE *file, const char *key, double seconds)
{
    fprintf(file, "\"%s\": ", key);
    gpcc_write_real(file, seconds);
    fputs(", ", file);
}

static void write_site(FILE *file, const struct gpcc_site *site)
{
    write_text(file, "file", site->file);
    fprintf(file, "\"line\": %ld, ", site->line);
    write_text(file, "function", site->function);
}

static void write_bytes(FILE *file, size_t to_device, size_t to_host)
{
    fprintf(file, "\"bytes_to_device\": %zu, \"bytes_to_host\": %zu", to_device, to_host);
}

static void write_loop(FILE *file, const LoopProfile *loop)
{
    write_site(file, loop->site);
    fprintf(file, "\"device_runs\": %ld, \"host_runs\": %ld, \"sequential_runs\": %ld,\n     ",
            loop->runs[RAN_ON_DEVICE], loop->runs[RAN_ON_THREADS] + loop->runs[RAN_SEQUENTIALLY],
            loop->runs[RAN_SEQUENTIALLY]);
    fprintf(file, "\"launches\": %ld, \"threads\": %ld, \"trials\": %ld,\n     ", loop->launches,
            loop->threads, loop->trials);
    write_text(file, "device_reason", loop->reasons[RAN_ON_DEVICE]);
    write_text(file, "threads_reason", loop->reasons[RAN_ON_THREADS]);
    write_text(file, "sequential_reason", loop->reasons[RAN_SEQUENTIALLY]);
    fputs("\n     ", file);
    write_seconds(file, "kernel_seconds", loop->kernel_seconds);
    write_seconds(file, "host_seconds", loop->host_seconds);
    write_seconds(file, "copy_seconds", loop->copy_seconds);
    write_bytes(file, loop->bytes_to_device, loop->bytes_to_host);
}

static void write_forced(FILE *file, const ForcedCopies *forced)
{
    write_site(file, forced->site);
    write_text(file, "array", forced->array);
    fprintf(file, "\"count\": %ld, ", forced->count);
    write_seconds(file, "seconds", forced->seconds);
    write_bytes(file, forced->bytes_to_device, forced->bytes_to_host);
}

void gpcc_write_profile(const Profile *profile, bool is_forked_child)
{
    FILE *file = gpcc_open_report(gpcc_settings.profile_path, is_forked_child);
    if (!file)
        return;
    const Device *device = profile->device;
    fputs("{\n  ", file);
    write_text(file, "device", device ? device->operations->name : "host");
    write_text(file, "device_name", device ? device->properties.name : "host");
    write_seconds(file, "start_seconds", profile->start_seconds);
    fputs("\n  ", file);
    write_bytes(file, profile->bytes_to_device, profile->bytes_to_host);
    fprintf(file, ",\n  \"peak_device_bytes\": %zu, \"peak_pinned_bytes\": %zu,\n  \"loops\": [",
            profile->peak_device_bytes, gpcc_staging_bytes() + profile->peak_pinned_bytes);
    for (size_t i = 0; i < profile->loops.count; i++) {
        fputs(i ? ",\n    {" : "\n    {", file);
        write_loop(file, profile->loops.items[i]);
        fputc('}', file);
    }
    fputs("\n  ],\n  \"forced_copies\": [", file);
    for (size_t i = 0; i < profile->forced.count; i++) {
        fputs(i ? ",\n    {" : "\n    {", file);
        write_forced(file, &profile->forced.items[i]);
        fputc('}', file);
    }
    fputs("\n  ]\n}\n", file);
    gpcc_close_report(file, gpcc_settings.profile_path);
}
