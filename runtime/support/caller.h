/* What a call into the runtime leaves as it found it. */
#ifndef GPCC_SUPPORT_CALLER_H
#define GPCC_SUPPORT_CALLER_H

#include <errno.h>
#include <pthread.h>

typedef struct {
    int error, cancel_state;
} Caller;

/* The runtime waits and reads files where the program's own code has no cancellation point. */
static inline Caller suspend_caller(void)
{
    Caller caller = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller.cancel_state);
    return caller;
}

static inline void resume_caller(Caller caller)
{
    pthread_setcancelstate(caller.cancel_state, &caller.cancel_state);
    errno = caller.error;
}

#endif
