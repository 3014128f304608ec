/* GP_PROFILE=1: a table for people, and what they could do about its costliest copies. */
#include "reports/output.h"

#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Fewer copies than this are what any program needs to get its data in and out. */
    REPEATED = 3
};

typedef struct {
    char text[24];
} Figure;

static Figure scaled(double value, double step, const char *const *units, size_t unit_count)
{
    Figure figure = {"-"};
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < unit_count; unit++)
        value /= step;
    if (value > 0)
        snprintf(figure.text, sizeof figure.text, value < 999.5 ? "%.3g %s" : "%.0f %s", value, units[unit]);
    return figure;
}

static Figure bytes(double count)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    return scaled(count, 1000, units, sizeof units / sizeof *units);
}

static Figure duration(double seconds)
{
    static const char *const units[] = {"us", "ms", "s"};
    return scaled(seconds * 1e6, 1000, units, sizeof units / sizeof *units);
}

static Figure rate(double count, double seconds)
{
    static const char *const units[] = {"MB/s", "GB/s", "TB/s"};
    return scaled(seconds > 0 ? count / seconds / 1e6 : 0, 1000, units, sizeof units / sizeof *units);
}

static void print_loop(FILE *out, const LoopProfile *loop)
{
    static const char *const places[RAN_KINDS] = {"sequentially", "on host threads", "on the device"};
    long parallel_runs = loop->runs[RAN_ON_THREADS] + loop->runs[RAN_ON_DEVICE];
    long runs = parallel_runs + loop->runs[RAN_SEQUENTIALLY];
    if (runs == 0)
        return;
    double seconds = loop->kernel_seconds + loop->host_seconds;
    double touched = loop->bytes_touched * (double)parallel_runs / (double)runs;
    fprintf(out, "%s:%ld in %s\n", loop->site->file, loop->site->line, loop->site->function);
    fprintf(out, "%10ld %10s %10s %10s %10s %10s %10s\n", runs, duration(seconds).text,
            rate(touched, seconds).text, duration(loop->copy_seconds).text,
            bytes((double)loop->bytes_to_device).text, bytes((double)loop->bytes_to_host).text,
            rate((double)(loop->bytes_to_device + loop->bytes_to_host), loop->copy_seconds).text);
    for (Ran ran = 0; ran < RAN_KINDS; ran++) {
        if (loop->runs[ran] > 0)
            fprintf(out, "%10ld %s: %s\n", loop->runs[ran], places[ran], loop->reasons[ran]);
    }
    if (loop->launches > 0)
        fprintf(out, "%10ld launches, of at most %ld threads\n", loop->launches, loop->threads);
    if (loop->trials > 0)
        fprintf(out, "%10ld trials of its independence, which the clause 'independent' skips\n",
                loop->trials);
}

static void advise_on_forced(FILE *out, const ForcedCopies *forced)
{
    fprintf(out, "%s:%ld: note: this line forced %ld copies of '%s', %s in %s\n", forced->site->file,
            forced->site->line, forced->count, forced->array,
            bytes((double)(forced->bytes_to_device + forced->bytes_to_host)).text,
            duration(forced->seconds).text);
    fprintf(out, "%s:%ld: note: %s\n", forced->site->file, forced->site->line,
            forced->is_escape ? "gpcc cannot see what it does; run it less often, or if it calls a function "
                                "of yours, compile that with gpcc too; -fgp-info names the call"
                              : "run it less often, or mark its work with '#pragma gp offload' too");
}

static void advise_on_cold(FILE *out, const Profile *profile, const LoopProfile *loop)
{
    static const char *const causes[] = {
        [BY_HOST_LOOP] = "ran on the host in between",
        [BY_UNKNOWN_CODE] = "may touch any of them; -fgp-info says why, and what to do",
        [BY_MANY_ACCESSES] =
            "goes through too many elements one by one; mark its loop too, or run it less often",
    };
    const struct gpcc_site *site = loop->site, *interrupter = loop->interruption.site;
    long runs = 0;
    for (Ran ran = 0; ran < RAN_KINDS; ran++)
        runs += loop->runs[ran];
    fprintf(out, "%s:%ld: note: this loop copied the same arrays in and out %ld times", site->file,
            site->line, loop->cold_repeats + 1);
    if (loop->bytes_touched / (double)runs > (double)profile->peak_device_bytes)
        fputs(", because they do not all fit in the device's memory\n", out);
    else if (interrupter)
        fprintf(out, ", because the %s at %s:%ld %s\n",
                loop->interruption.cause == BY_HOST_LOOP ? "loop" : "code", interrupter->file,
                interrupter->line, causes[loop->interruption.cause]);
    else if (gpcc_settings.verifies)
        fputs(", as every loop does under GP_VERIFY\n", out);
    else if (strcmp(site->function, "main") == 0)
        fputs("; build with -fgp-info to see why\n", out);
    else
        fprintf(out,
                "; compile the time loop that calls '%s' with gpcc too, and link with gpcc; -fgp-info says "
                "what the link cannot see\n",
                site->function);
}

static void advise(FILE *out, const Profile *profile)
{
    const ForcedCopies *forced = NULL;
    bool has_escapes = false; /* these empty the device, whatever scope is around them */
    for (size_t i = 0; i < profile->forced.count; i++) {
        const ForcedCopies *candidate = &profile->forced.items[i];
        if (candidate->count >= REPEATED && (!forced || candidate->seconds > forced->seconds))
            forced = candidate;
        has_escapes |= candidate->count >= REPEATED && candidate->is_escape;
    }
    const LoopProfile *cold = NULL;
    for (size_t i = 0; i < profile->loops.count; i++) {
        const LoopProfile *loop = profile->loops.items[i];
        if (loop->cold_repeats + 1 >= REPEATED && (!cold || loop->copy_seconds > cold->copy_seconds))
            cold = loop;
    }
    if (forced)
        advise_on_forced(out, forced);
    if (cold && !has_escapes)
        advise_on_cold(out, profile, cold);
}

void gpcc_print_table(const Profile *profile)
{
    /* One write, so that the tables of several ranks do not mix. */
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    const Device *device = profile->device;
    fputs("gpcc profile", out);
    if (gpcc_settings.rank >= 0)
        fprintf(out, " of rank %d", gpcc_settings.rank);
    if (device)
        fprintf(out, ": %s, started in %s\n", device->properties.name, duration(profile->start_seconds).text);
    else
        fputs(": host only\n", out);
    fprintf(out, "%10s %10s %10s %10s %10s %10s %10s\n", "runs", "computing", "rate", "copying", "to device",
            "to host", "rate");
    for (size_t i = 0; i < profile->loops.count; i++)
        print_loop(out, profile->loops.items[i]);
    if (device)
        fprintf(out, "in all: %s to the device, %s to the host, at most %s of device memory\n",
                bytes((double)profile->bytes_to_device).text, bytes((double)profile->bytes_to_host).text,
                bytes((double)profile->peak_device_bytes).text);
    advise(out, profile);
    if (fclose(out) == 0) {
        fflush(stdout);
        fputs(text, stderr);
    }
    free(text);
}
