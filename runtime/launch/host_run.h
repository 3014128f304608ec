/* Sets up a call for tasks, which work on the program's own memory. */
#ifndef GPCC_LAUNCH_HOST_RUN_H
#define GPCC_LAUNCH_HOST_RUN_H

#include "launch/job.h"

typedef struct {
    char *copies; /* or a scan's totals; for free */
    int threads;  /* that have copies */
} HostSetup;

/* Fails for lack of memory. */
bool gpcc_set_up_tasks(Job *job, int threads, HostSetup *setup);

#endif
