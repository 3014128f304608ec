#include "driver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/files.h"
#include "driver/words.h"
#include "support/arena.h"

static List children;         /* of Process */
static sigset_t stop_signals; /* blocked, and taken only while waiting, where cleaning up is safe */
static sigset_t original_mask;
static const char *unfinished_output;
static bool echoes;

void end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void stop_children(void)
{
    FOR_EACH (Process, child, children)
        stop_process(child);
}

void guard_against_interruption(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigemptyset(&stop_signals);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&stop_signals, signals[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&stop_signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &stop_signals, &original_mask);
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that we can wait for what an interrupted child leaves running */
}

void remove_if_interrupted(const char *path)
{
    unfinished_output = path;
}

static _Noreturn void end_by_signal(int number)
{
    stop_children();
    while (wait(NULL) > 0)
        continue;
    if (unfinished_output)
        remove_output(unfinished_output);
    remove_scratch();
    sigprocmask(SIG_UNBLOCK, &stop_signals, NULL);
    raise(number);
    _exit(STATUS_ERROR);
}

void echo_commands(void)
{
    echoes = true;
}

void print_command(const List *command)
{
    fprintf(stderr, "%s\n", spell_command(command));
}

void become(const List *command)
{
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    List words = list_copy(command);
    list_append(&words, NULL);
    char **arguments = (char **)words.items;
    execvp(arguments[0], arguments);
    fprintf(stderr, "gpcc: error: cannot run '%s': %s\n", arguments[0], strerror(errno));
    _exit(STATUS_ERROR);
}

static void redirect(int stream, const char *path, int mode)
{
    if (!path)
        return;
    const int file = open(path, mode | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0 || dup2(file, stream) < 0) {
        fprintf(stderr, "gpcc: error: cannot open '%s': %s\n", path, strerror(errno));
        _exit(STATUS_ERROR);
    }
}

/* Returns NULL in the child. */
static Process *fork_process(const char *program, Streams streams)
{
    fflush(NULL);
    const pid_t id = fork();
    if (id < 0)
        fail("cannot start '%s': %s", program, strerror(errno));
    if (id == 0) {
        end_with_parent();
        redirect(STDIN_FILENO, streams.input, O_RDONLY);
        redirect(STDOUT_FILENO, streams.output, O_WRONLY | O_CREAT | O_TRUNC);
        redirect(STDERR_FILENO, streams.errors, O_WRONLY | O_CREAT | O_TRUNC);
        children = (List){0};
        unfinished_output = NULL;
        return NULL;
    }
    Process *process = NEW(Process);
    *process = (Process){.program = program, .streams = streams, .id = id};
    if (children.count == 0)
        atexit(stop_children);
    list_append(&children, process);
    return process;
}

Process *start_process(const List *command, Streams streams)
{
    if (echoes)
        print_command(command);
    Process *process = fork_process(command->items[0], streams);
    if (!process)
        become(command);
    return process;
}

void stop_process(Process *process)
{
    if (!process->id)
        return;
    kill(process->id, SIGTERM);
    waitpid(process->id, NULL, 0);
    process->id = 0;
    process->status = STATUS_ERROR;
}

/* Ends this process if it was asked to stop. Otherwise returns at a child's end, or after 'patience'. */
static void take_signal(const struct timespec *patience)
{
    const int number = sigtimedwait(&stop_signals, NULL, patience);
    if (number > 0 && number != SIGCHLD)
        end_by_signal(number);
}

int wait_for(Process *process)
{
    if (!process->id)
        return process->status;
    int status = 0;
    while (waitpid(process->id, &status, WNOHANG) == 0)
        take_signal(NULL);
    process->id = 0;
    take_signal(&(struct timespec){0}); /* Ctrl-C reaches the child too, and it may have been quicker */
    process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (process->signal && sigismember(&stop_signals, process->signal))
        end_by_signal(process->signal);
    process->status = process->signal ? STATUS_INTERNAL_ERROR : WEXITSTATUS(status);
    return process->status;
}

static bool has_ended(const Process *process)
{
    siginfo_t news = {0};
    return !process->id || waitid(P_PID, (id_t)process->id, &news, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           news.si_pid != 0;
}

static void wait_for_room(const List *processes, int most)
{
    for (;;) {
        int running = 0;
        FOR_EACH (const Process, process, *processes)
            running += !has_ended(process);
        if (running < most)
            return;
        take_signal(NULL);
    }
}

Process *start_task(Task *task, const void *item, const void *context)
{
    const char *name = format("task-%d", children.count);
    const Streams streams = {.output = scratch_path(format("%s.out", name)),
                             .errors = scratch_path(format("%s.log", name))};
    Process *process = fork_process("gpcc", streams);
    if (process)
        return process;
    narrow_scratch(name);
    exit(task(item, context));
}

List run_side_by_side(const List *items, Task *task, const void *context)
{
    cpu_set_t cores;
    const int most = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    List processes = {0};
    FOR_EACH (const void, item, *items) {
        wait_for_room(&processes, most);
        list_append(&processes, start_task(task, item, context));
    }
    FOR_EACH (Process, process, processes)
        wait_for(process);
    return processes;
}

int wait_and_report(Process *process)
{
    const int status = wait_for(process);
    if (process->streams.errors)
        show_file(process->streams.errors, stderr);
    if (process->signal)
        fprintf(stderr, "gpcc: internal compiler error: %s ended program '%s'\n", strsignal(process->signal),
                process->program);
    return status;
}

int run_command(const List *command, Streams streams)
{
    return wait_and_report(start_process(command, streams));
}
