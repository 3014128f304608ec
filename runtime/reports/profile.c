#include "reports/profile.h"

#include "reports/output.h"
#include "support/message.h"
#include "support/settings.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Profile profile;
static bool is_forked_child, has_run;
static __thread Interruption latest; /* since the last loop that ran on the device */

double gpcc_profile_clock(void)
{
    if (!gpcc_settings.measures)
        return 0;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void release_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child reports only its own loops, in files of its own. */
static void start_afresh(void)
{
    for (size_t i = 0; i < profile.loops.count; i++)
        *profile.loops.items[i] = (LoopProfile){.site = profile.loops.items[i]->site};
    profile.forced.count = profile.bytes_to_device = profile.bytes_to_host = 0;
    profile.start_seconds = 0;
    gpcc_clear_trace();
    is_forked_child = true;
    has_run = false;
    release_lock();
}

/* From the start, since a child may be the first to run a loop. */
__attribute__((constructor(101))) static void watch_forks(void)
{
    pthread_atfork(take_lock, release_lock, start_afresh);
}

/* After the program's own exit handlers and destructors, which may run loops too. */
__attribute__((destructor(101))) static void write_reports(void)
{
    if (is_forked_child && !has_run)
        return;
    /* A program that ran no loop still owes the report that says so. */
    gpcc_read_settings();
    if (!gpcc_settings.measures)
        return;
    take_lock();
    if (gpcc_settings.prints_profile)
        gpcc_print_table(&profile);
    if (gpcc_settings.profile_path)
        gpcc_write_profile(&profile, is_forked_child);
    if (gpcc_settings.trace_path)
        gpcc_write_trace(is_forked_child);
    release_lock();
}

void gpcc_add_to_profile(LoopProfile *loop)
{
    take_lock();
    APPEND(&profile.loops, loop);
    release_lock();
}

void gpcc_record_start(const Device *device, double start)
{
    take_lock();
    profile.device = device;
    profile.start_seconds = gpcc_profile_clock() - start;
    gpcc_add_to_trace(&(Event){EVENT_START, NULL, "start the device", 0, start, profile.start_seconds});
    release_lock();
}

static void raise_peak(size_t *peak, size_t bytes)
{
    if (!gpcc_settings.measures)
        return;
    take_lock();
    *peak = bytes > *peak ? bytes : *peak;
    release_lock();
}

void gpcc_record_device_bytes(size_t bytes)
{
    raise_peak(&profile.peak_device_bytes, bytes);
}

void gpcc_record_pinned_bytes(size_t bytes)
{
    raise_peak(&profile.peak_pinned_bytes, bytes);
}

void gpcc_record_footprint(LoopProfile *loop, size_t bytes)
{
    take_lock();
    loop->bytes_touched += (double)bytes;
    release_lock();
}

void gpcc_record_interruption(Interruption interruption)
{
    latest = interruption;
}

void gpcc_record_cold_start(LoopProfile *loop, const struct gpcc_call *call)
{
    uintptr_t signature = 0; /* the same when arrays are swapped */
    for (long i = 0; i < call->data.array_count; i++)
        signature += (uintptr_t)call->data.arrays[i].base;
    take_lock();
    loop->cold_repeats += signature != 0 && signature == loop->arrays_signature;
    loop->arrays_signature = signature;
    loop->interruption = latest;
    release_lock();
}

void gpcc_record_run(LoopProfile *loop, Ran ran, const char *reason)
{
    take_lock();
    has_run = true;
    latest = (Interruption){ran == RAN_ON_DEVICE ? NULL : loop->site, BY_HOST_LOOP};
    loop->runs[ran]++;
    *stpncpy(loop->reasons[ran], reason, REASON_SIZE - 1) = '\0';
    release_lock();
}

void gpcc_record_launch(LoopProfile *loop, long threads)
{
    take_lock();
    loop->launches++;
    if (threads > loop->threads)
        loop->threads = threads;
    release_lock();
}

void gpcc_record_trial(LoopProfile *loop)
{
    if (!gpcc_settings.measures)
        return;
    take_lock();
    loop->trials++;
    release_lock();
}

void gpcc_record_tasks(LoopProfile *loop, double start)
{
    if (!gpcc_settings.measures)
        return;
    double seconds = gpcc_profile_clock() - start;
    take_lock();
    loop->host_seconds += seconds;
    gpcc_add_to_trace(&(Event){EVENT_TASKS, loop->site, loop->site->function, 0, start, seconds});
    release_lock();
}

void gpcc_record_kernel(LoopProfile *loop, double start, double seconds)
{
    take_lock();
    loop->kernel_seconds += seconds;
    gpcc_add_to_trace(&(Event){EVENT_KERNEL, loop->site, loop->site->function, 0, start, seconds});
    release_lock();
}

static ForcedCopies *find_forced(const struct gpcc_site *site, const char *array)
{
    for (size_t i = 0; i < profile.forced.count; i++) {
        if (profile.forced.items[i].site == site && profile.forced.items[i].array == array)
            return &profile.forced.items[i];
    }
    APPEND(&profile.forced, (ForcedCopies){.site = site, .array = array});
    return &profile.forced.items[profile.forced.count - 1];
}

/* Null for a host statement. */
static LoopProfile *find_loop(const struct gpcc_site *site)
{
    for (size_t i = 0; i < profile.loops.count; i++) {
        if (profile.loops.items[i]->site == site)
            return profile.loops.items[i];
    }
    return NULL;
}

void gpcc_record_copy(const CopyRecord *record)
{
    if (!gpcc_settings.measures)
        return;
    double seconds = gpcc_profile_clock() - record->start;
    size_t up = record->is_upload ? record->bytes : 0, down = record->bytes - up;

    take_lock();
    const bool is_for_loop = find_loop(record->served);
    const struct gpcc_site *cause = is_for_loop ? record->cause : record->served;
    /* A download that host code asks for counts for the loop that ran last. */
    const struct gpcc_site *owner = is_for_loop ? record->served : record->last_launched;
    LoopProfile *loop = find_loop(owner);
    profile.bytes_to_device += up;
    profile.bytes_to_host += down;
    if (loop) {
        loop->copy_seconds += seconds;
        loop->bytes_to_device += up;
        loop->bytes_to_host += down;
    }
    if (cause) {
        ForcedCopies *forced = find_forced(cause, record->array);
        forced->is_escape |= !is_for_loop && !record->is_in_scope;
        forced->count++;
        forced->bytes_to_device += up;
        forced->bytes_to_host += down;
        forced->seconds += seconds;
    }
    gpcc_add_to_trace(&(Event){up ? EVENT_UPLOAD : EVENT_DOWNLOAD, cause ? cause : owner, record->array,
                               record->bytes, record->start, seconds});
    release_lock();
}
