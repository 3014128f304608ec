/* What a call into the runtime leaves as it found it. */
#ifndef GPCC_SUPPORT_CALLER_H
#define GPCC_SUPPORT_CALLER_H

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>

typedef struct {
    int error, cancel_state;
    bool is_program; /* and not the runtime itself */
} Caller;

/* What the program finds in errno when the runtime returns to it. */
extern __thread int gpcc_program_errno;
extern __thread bool gpcc_is_in_runtime;

/* The runtime waits and reads files where the program's own code has no cancellation point. */
static inline Caller suspend_caller(void)
{
    Caller caller = {.error = errno, .is_program = !gpcc_is_in_runtime};
    if (caller.is_program)
        gpcc_program_errno = caller.error;
    gpcc_is_in_runtime = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &caller.cancel_state);
    return caller;
}

static inline void resume_caller(Caller caller)
{
    pthread_setcancelstate(caller.cancel_state, &caller.cancel_state);
    gpcc_is_in_runtime = !caller.is_program;
    errno = caller.is_program ? gpcc_program_errno : caller.error;
}

#endif
