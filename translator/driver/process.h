/* Running other programs, so that neither they nor their files outlive an interrupted gpcc. */
#ifndef GPCC_DRIVER_PROCESS_H
#define GPCC_DRIVER_PROCESS_H

#include <sys/types.h>

#include "support/list.h"

enum {
    STATUS_ERROR = 1,
    STATUS_INTERNAL_ERROR = 4,
    STATUS_NOT_FOUND = 127 /* from env, about the program it was to run */
};

/* Files for the standard streams. NULL leaves a stream as ours. */
typedef struct {
    const char *input, *output, *errors;
} Streams;

typedef struct {
    const char *program;
    Streams streams;
    pid_t id; /* 0 once it has ended */
    int status;
    int signal; /* that killed it, or 0 */
} Process;

/* From here on, a signal to stop ends the children first and then removes the scratch folder. */
void guard_against_interruption(void);
/* Also removes this file then, if it is an ordinary one. */
void remove_if_interrupted(const char *path);
/* Asks for a signal when the parent ends. It holds across become(). */
void end_with_parent(void);

/* Prints each command before it starts, as gcc -v does. */
void echo_commands(void);
void print_command(const List *command);

Process *start_process(const List *command, Streams streams);
/* Returns the exit status, or STATUS_INTERNAL_ERROR for a process that crashed. */
int wait_for(Process *process);
/* Likewise, and passes on what it wrote to 'streams.errors' and a word about a crash. */
int wait_and_report(Process *process);
void stop_process(Process *process);
int run_command(const List *command, Streams streams);

/* Returns an exit status. */
typedef int Task(const void *item, const void *context);
/* Runs it in a child of this process, with a scratch folder of its own, and with its output held in files. */
Process *start_task(Task *task, const void *item, const void *context);
/* A task for each item, as many at once as there are cores. Returns the Process of each, ended. */
List run_side_by_side(const List *items, Task *task, const void *context);

/* Replaces this process. */
_Noreturn void become(const List *command);

#endif
