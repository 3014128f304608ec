/* A library call that touches no array itself may still let other code of the process do so. A stream may be
   made of memory, or of the program's own functions, or lead to another thread. A thread may watch for a
   file. A sleep gives way to threads and signal handlers. Most programs have none of these, and keep their
   data on the device across such calls. */
#include "api/observers.h"

#include "coherence/device_copies.h"
#include "coherence/views.h"
#include "execute/thread.h"
#include "support/caller.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REMEMBERED_STREAMS = 16
};

/* glibc's list of open streams, which fflush(NULL) goes through. */
extern FILE *first_stream __asm__("_IO_list_all");
void lock_streams(void) __asm__("_IO_list_lock");
void unlock_streams(void) __asm__("_IO_list_unlock");

static atomic_bool has_threads, cancels_threads, has_reading_handler;

static __thread struct {
    const FILE *ordinary[REMEMBERED_STREAMS]; /* recent streams that lead to no code of this process */
    size_t ordinary_count;
    bool has_no_handler;
} known;

void gpcc_expect(long event)
{
    if (event == GPCC_STARTS_THREADS)
        has_threads = true;
    else if (event == GPCC_CANCELS_THREADS)
        cancels_threads = true;
    else if (event == GPCC_HANDLER_READS)
        has_reading_handler = true;
    else
        gpcc_forget_views();
}

bool gpcc_is_always_observed(void)
{
    return has_reading_handler;
}

void gpcc_forget_observers(void)
{
    known.ordinary_count = 0;
    known.has_no_handler = false;
}

/* Libraries handle these to report crashes, and no sleep waits for one. */
static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
           number == SIGTRAP || number == SIGABRT || number == SIGSYS;
}

static bool has_handler(void)
{
    for (int number = 1; number < NSIG && !known.has_no_handler; number++) {
        struct sigaction action;
        if (!is_fault(number) && sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN)
            return true;
    }
    known.has_no_handler = true;
    return false;
}

static bool is_main_thread(void)
{
    return gettid() == getpid();
}

extern int omp_in_parallel(void) __attribute__((weak));

int gpcc_has_other_threads(void)
{
    return has_threads || !is_main_thread() || (omp_in_parallel && omp_in_parallel());
}

static int direction_of(int descriptor)
{
    return fcntl(descriptor, F_GETFL) & O_ACCMODE;
}

static bool may_hold_both_ends(int descriptor, const struct stat *pipe)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return true;
    const int direction = direction_of(descriptor);
    bool has_found = direction == O_RDWR;
    for (const struct dirent *entry; !has_found && (entry = readdir(folder));) {
        const int other = (int)strtol(entry->d_name, NULL, 10);
        struct stat status;
        has_found = fstat(other, &status) == 0 && status.st_dev == pipe->st_dev &&
                    status.st_ino == pipe->st_ino && direction_of(other) != direction;
    }
    closedir(folder);
    return has_found;
}

static bool may_lead_to_thread(int descriptor)
{
    const bool is_standard = descriptor <= STDERR_FILENO;
    struct stat status;
    if ((is_standard && !has_threads) || fstat(descriptor, &status) != 0)
        return false;
    if (S_ISFIFO(status.st_mode))
        return may_hold_both_ends(descriptor, &status);
    return !is_standard && !S_ISREG(status.st_mode) && !S_ISCHR(status.st_mode);
}

static bool is_ordinary(const FILE *stream)
{
    for (size_t i = 0; i < known.ordinary_count && i < REMEMBERED_STREAMS; i++) {
        if (known.ordinary[i] == stream)
            return true;
    }
    return false;
}

/* setvbuf may have made it one of the program's arrays. */
static Range buffer_of(const FILE *stream)
{
    return (Range){(uintptr_t)stream->_IO_buf_base, (uintptr_t)stream->_IO_buf_end};
}

/* Quick enough for a loop of fputc. */
static bool is_settled(const FILE *stream)
{
    return is_ordinary(stream) &&
           !gpcc_ranges_meet(&gpcc_device_context()->device_copies.ranges, buffer_of(stream));
}

/* A stream of fmemopen, open_memstream or fopencookie has no descriptor. A thread that is cancelled in any
   stream's function runs its cleanup handlers. */
static bool is_observed(DeviceContext *context, FILE *stream)
{
    if (!is_ordinary(stream)) {
        const int descriptor = fileno(stream);
        if (descriptor < 0 || (cancels_threads && !is_main_thread()) || may_lead_to_thread(descriptor))
            return true;
        known.ordinary[known.ordinary_count++ % REMEMBERED_STREAMS] = stream;
    }
    gpcc_evict_device_copies(context, buffer_of(stream));
    return false;
}

/* A closed one has no descriptor, and no buffer either. */
static bool is_closed(const FILE *stream)
{
    return !stream || (stream->_fileno == -1 && !stream->_IO_buf_base);
}

bool gpcc_are_standard_streams_settled(void)
{
    return (is_settled(stdout) || is_closed(stdout)) && (is_settled(stderr) || is_closed(stderr)) &&
           (is_settled(stdin) || is_closed(stdin));
}

bool gpcc_are_standard_streams_observed(DeviceContext *context)
{
    FILE *const streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < sizeof streams / sizeof *streams; i++) {
        if (!is_closed(streams[i]) && is_observed(context, streams[i]))
            return true;
    }
    return false;
}

static bool is_any_observed(DeviceContext *context)
{
    bool has_found = false;
    lock_streams();
    for (FILE *stream = first_stream; stream && !has_found; stream = stream->_chain)
        has_found = is_observed(context, stream);
    unlock_streams();
    return has_found;
}

int gpcc_is_observed(struct gpcc_site *site, long action, void *stream)
{
    /* Outside a scope, only what no other code can reach is left. */
    bool answer = gpcc_resident && gpcc_in_scope && !(action == GPCC_USES_STREAM && is_settled(stream));
    if (answer) {
        const Caller caller = suspend_caller();
        DeviceContext *context = gpcc_serve(site, __builtin_frame_address(0));
        if (action == GPCC_SLEEPS)
            answer = has_threads || !is_main_thread() || has_handler();
        else if (stream)
            answer = is_observed(context, stream);
        else
            answer = action == GPCC_USES_STREAM && is_any_observed(context);
        answer |= action == GPCC_CHANGES_FILES && has_threads;
        resume_caller(caller);
    }
    if (action == GPCC_CHANGES_FILES)
        known.ordinary_count = 0;
    return answer;
}
