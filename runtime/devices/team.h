/* Threads that help to pin and copy memory. They start at first need and sleep in between. They are not
   OpenMP's, which would spin after each transfer and are not to be had inside a parallel region. */
#ifndef GPCC_DEVICES_TEAM_H
#define GPCC_DEVICES_TEAM_H

enum {
    TEAM_MAX_THREADS = 16 /* with the caller */
};

/* Calls 'work' on this thread, and meanwhile on up to threads - 1 others, as far as they are free. Any one
   call must be able to do it all. Returns when all calls have. */
void gpcc_work_together(void (*work)(void *), void *argument, int threads);

#endif
