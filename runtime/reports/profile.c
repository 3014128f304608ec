#include "reports/profile.h"

#include "launch/loop.h"
#include "reports/output.h"
#include "session.h"
#include "support/message.h"
#include "support/settings.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Profile profile;
static bool is_forked_child, has_run;
static __thread const struct gpcc_site *latest_on_host; /* null if the last loop ran on the device */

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
        profile.loops.items[i]->profile = (LoopProfile){0};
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

void gpcc_add_to_profile(Loop *loop)
{
    take_lock();
    APPEND(&profile.loops, loop);
    release_lock();
}

void gpcc_record_start(double start)
{
    take_lock();
    profile.start_seconds = gpcc_profile_clock() - start;
    gpcc_add_to_trace(&(Event){EVENT_START, NULL, "start the device", 0, start, profile.start_seconds});
    release_lock();
}

void gpcc_record_footprint(Loop *loop, const Footprint *footprint)
{
    size_t bytes = 0;
    for (size_t i = 0; i < footprint->hulls.count; i++)
        bytes += range_size(footprint->hulls.items[i].copied);
    take_lock();
    loop->profile.bytes_touched += (double)bytes;
    release_lock();
}

void gpcc_record_cold_start(Loop *loop, const struct gpcc_call *call)
{
    uintptr_t signature = 0; /* the same when arrays are swapped */
    for (long i = 0; i < call->array_count; i++)
        signature += (uintptr_t)call->arrays[i].base;
    take_lock();
    loop->profile.cold_repeats += signature != 0 && signature == loop->profile.arrays_signature;
    loop->profile.arrays_signature = signature;
    loop->profile.interrupter = latest_on_host;
    release_lock();
}

void gpcc_record_run(Loop *loop, Ran ran, const char *reason)
{
    take_lock();
    has_run = true;
    latest_on_host = ran == RAN_ON_DEVICE ? NULL : loop->site;
    loop->profile.runs[ran]++;
    *stpncpy(loop->profile.reasons[ran], reason, REASON_SIZE - 1) = '\0';
    release_lock();
}

void gpcc_record_launch(Loop *loop, long threads)
{
    take_lock();
    loop->profile.launches++;
    if (threads > loop->profile.threads)
        loop->profile.threads = threads;
    release_lock();
}

void gpcc_record_trial(Loop *loop)
{
    if (!gpcc_settings.measures)
        return;
    take_lock();
    loop->profile.trials++;
    release_lock();
}

void gpcc_record_tasks(Loop *loop, double start)
{
    if (!gpcc_settings.measures)
        return;
    double seconds = gpcc_profile_clock() - start;
    take_lock();
    loop->profile.host_seconds += seconds;
    gpcc_add_to_trace(&(Event){EVENT_TASKS, loop->site, loop->site->function, 0, start, seconds});
    release_lock();
}

void gpcc_record_kernel(Loop *loop, double start, double seconds)
{
    take_lock();
    loop->profile.kernel_seconds += seconds;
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

void gpcc_record_copy(const Session *session, const Copy *copy)
{
    if (!gpcc_settings.measures)
        return;
    double seconds = gpcc_profile_clock() - copy->start;
    size_t up = copy->is_upload ? copy->bytes : 0, down = copy->bytes - up;
    const struct gpcc_site *site = session->site, *cause = copy->cause;
    bool is_for_loop = site && site->state;
    if (!is_for_loop)
        cause = site;
    /* A download that host code asks for counts for the loop that ran last. */
    const struct gpcc_site *owner = is_for_loop ? site : session->status.last_launched;

    take_lock();
    profile.bytes_to_device += up;
    profile.bytes_to_host += down;
    if (owner) {
        LoopProfile *loop = &((Loop *)owner->state)->profile;
        loop->copy_seconds += seconds;
        loop->bytes_to_device += up;
        loop->bytes_to_host += down;
    }
    if (cause) {
        ForcedCopies *forced = find_forced(cause, copy->array);
        forced->is_escape |= !is_for_loop && !gpcc_in_scope;
        forced->count++;
        forced->bytes_to_device += up;
        forced->bytes_to_host += down;
        forced->seconds += seconds;
    }
    gpcc_add_to_trace(&(Event){up ? EVENT_UPLOAD : EVENT_DOWNLOAD, cause ? cause : owner, copy->array,
                               copy->bytes, copy->start, seconds});
    release_lock();
}
