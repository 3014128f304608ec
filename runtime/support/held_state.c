/* Hides from the program what gpcc's own arithmetic does to errno and the floating-point environment. */
#include "gpcc/runtime.h"

#include <errno.h>
#include <fenv.h>
#include <string.h>

typedef struct {
    fenv_t environment;
    int error;
} State;

_Static_assert(sizeof(State) <= sizeof(struct gpcc_held_state), "generated code makes the room");

void gpcc_hold_state(struct gpcc_held_state *held)
{
    State state = {.error = errno};
    feholdexcept(&state.environment);
    memcpy(held, &state, sizeof state);
}

void gpcc_restore_state(const struct gpcc_held_state *held)
{
    State state;
    memcpy(&state, held, sizeof state);
    fesetenv(&state.environment);
    errno = state.error;
}
