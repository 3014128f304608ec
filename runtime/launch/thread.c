#include "launch/thread.h"

#include "launch/ahead.h"
#include "launch/results.h"
#include "memory/host_accesses.h"
#include "objects/objects.h"
#include "support/caller.h"
#include "support/message.h"
#include "support/settings.h"
#include "views.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static __thread ThreadContext *current;
static pthread_key_t key;
static atomic_bool has_key;

/* A device that has failed is not: data that it held must be asked for, so that the loss is reported. */
static bool is_out_of_reach(const Device *device)
{
    return !device->operations->is_usable(device) && !device->operations->has_failed(device);
}

static void leave_device(Session *session)
{
    if (session->device && !is_out_of_reach(session->device)) {
        /* A cancelled thread leaves its results behind, but its frames are gone. */
        gpcc_discard_mirrors(session, gpcc_live_stack());
        gpcc_go_home(session);
    }
    if (session->device && session->device->operations->is_usable(session->device)) {
        gpcc_free_status(session);
        gpcc_free_ahead(session);
        gpcc_check(session, gpcc_free_timings(&session->timings, session->device));
        if (session->upload_stream)
            session->device->operations->destroy_stream(session->upload_stream);
        if (session->download_stream)
            session->device->operations->destroy_stream(session->download_stream);
        gpcc_return_to_pool(&session->retired);
    }
    gpcc_free_mirrors(&session->mirrors);
    gpcc_forget_reaches(&session->reaches, ALL_MEMORY);
    gpcc_free_verdicts(&session->reaches.verdicts);
    free(session->retired.items);
}

static void end_thread(void *argument)
{
    ThreadContext *thread = argument;
    leave_device(&thread->device);
    gpcc_free_footprint(&thread->footprint);
    gpcc_free_saved(&thread->host_backup);
    gpcc_free_mappings();
    gpcc_free_views();
    gpcc_ranges_free_spares();
    free(thread);
    current = NULL;
}

/* The child cannot reach the device, so it must inherit everything in host memory. */
static void prepare_fork(void)
{
    if (!current || !gpcc_resident)
        return;
    const Caller caller = suspend_caller();
    gpcc_go_home(&current->device);
    resume_caller(caller);
}

static void start_process(void)
{
    gpcc_read_settings();
    has_key = pthread_key_create(&key, end_thread) == 0;
    pthread_atfork(prepare_fork, NULL, NULL);
}

/* A thread that ends after dlclose must not call into this code. */
__attribute__((destructor)) static void stop_ending_threads(void)
{
    if (atomic_exchange(&has_key, false))
        pthread_key_delete(key);
}

ThreadContext *gpcc_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (current)
        return current;
    int saved_errno = errno;
    pthread_once(&once, start_process);
    current = gpcc_allocate(sizeof *current);
    if (has_key)
        pthread_setspecific(key, current);
    errno = saved_errno;
    return current;
}

Session *gpcc_serve(const struct gpcc_site *site, const void *frame)
{
    if (site && site->format != GPCC_FORMAT)
        gpcc_fatal(NULL,
                   "this program has code in format %ld, but its runtime knows only format %d" NOTE
                   "recompile '%s'",
                   site->format, GPCC_FORMAT, site->file);
    Session *session = gpcc_session();
    session->site = site;
    gpcc_set_stack_floor(frame);
    gpcc_forget_mappings();
    /* Late in exit. What is left was spared because no code that can still run reaches it. */
    if (gpcc_resident && is_out_of_reach(session->device)) {
        gpcc_discard_mirrors(session, ALL_MEMORY);
        session->is_busy = false;
    }
    return session;
}
