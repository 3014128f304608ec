/* Two runs of a loop's tasks on one thread, an iteration at a time: forwards and backwards. The same machine
   code does both, so they agree to the last bit unless the iterations depend on each other. */
#ifndef GPCC_VERIFY_RACE_CHECK_H
#define GPCC_VERIFY_RACE_CHECK_H

#include "verify/versions.h"

/* What the iterations gave to four bytes of the result record, whose members are not known here. */
typedef struct {
    double as_float, as_double; /* the sum of their magnitudes, if a real starts there */
} Mass;

typedef struct {
    bool has_run_forwards, has_run_backwards; /* to the end */
    size_t result_size;
    char *result; /* of the forward run */
    Mass masses[];
} RaceCheck;

/* Saves all versions but the parallel one. Leaves memory as it was, and prints nothing. */
RaceCheck *gpcc_check_races(Job *job, const Versions *versions);
void gpcc_free_race_check(RaceCheck *race_check);

#endif
