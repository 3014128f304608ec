#include "support/effort.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "support/diagnostic.h"

/* The count of messages already shown, then the number of each step to decline, between commas. */
#define RESTART_VARIABLE "GPCC_RESTART"

enum {
    STEP_SECONDS = 10,
    STEP_MEBIBYTES = 1024,
    TICKS_PER_SECOND = 20
};

static char **arguments;
static const char *declined = ",";
static double factor = 1, step_size;
static long page_size;
static int step_count;

static atomic_bool is_in_step;
static atomic_long ticks_left, most_pages;

/* Safe in a signal handler. */
static long resident_pages(void)
{
    char text[64] = "";
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    const bool has_text = file >= 0 && read(file, text, sizeof text - 1) > 0;
    close(file);
    long pages = 0;
    const char *gap = has_text ? strchr(text, ' ') : NULL;
    for (const char *digit = gap ? gap + 1 : ""; *digit >= '0' && *digit <= '9'; digit++)
        pages = 10 * pages + (*digit - '0');
    return pages;
}

static void check_step(int signal_number)
{
    (void)signal_number;
    const int saved_errno = errno;
    if (is_in_step && (--ticks_left < 0 || resident_pages() > most_pages))
        execv("/proc/self/exe", arguments);
    errno = saved_errno;
}

static void read_factor(void)
{
    const char *text = getenv("GPCC_EFFORT");
    if (!text || !*text)
        return;
    char *rest;
    factor = strtod(text, &rest);
    if (*rest || !(factor > 0 && factor <= 1e6)) {
        error((Location){0}, "GPCC_EFFORT is '%s', but must be a positive number, such as 4", text);
        exit(EXIT_FAILURE);
    }
}

void limit_effort(char **argv)
{
    read_factor();
    const char *restart = getenv(RESTART_VARIABLE);
    if (restart) {
        char *rest;
        skip_messages((int)strtol(restart, &rest, 10));
        declined = format("%s", rest);
    }
    arguments = argv;
    page_size = sysconf(_SC_PAGESIZE);

    /* The clock is the processor's, so that a busy machine takes nothing from a step. */
    const struct sigaction action = {.sa_handler = check_step, .sa_flags = SA_RESTART | SA_NODEFER};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM};
    const struct timespec tick = {.tv_nsec = 1000000000 / TICKS_PER_SECOND};
    timer_t timer;
    if (sigaction(SIGVTALRM, &action, NULL) == 0 &&
        timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0)
        timer_settime(timer, 0, &(struct itimerspec){tick, tick}, NULL);
}

bool begin_step(double size)
{
    if (!arguments)
        return true;
    step_size = factor * size;
    step_count++;
    if (strstr(declined, format(",%d,", step_count)))
        return false;
    setenv(RESTART_VARIABLE, format("%d%s%d,", message_count(), declined, step_count), true);
    ticks_left = (long)(step_size * STEP_SECONDS * TICKS_PER_SECOND);
    most_pages = resident_pages() + (long)(step_size * STEP_MEBIBYTES * (1 << 20)) / page_size;
    is_in_step = true;
    return true;
}

void end_step(void)
{
    is_in_step = false;
}

const char *step_bounds(void)
{
    return format("%.3g s or %.0f MiB", step_size * STEP_SECONDS, step_size * STEP_MEBIBYTES);
}
