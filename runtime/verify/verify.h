/* GP_VERIFY. A loop runs several times from the same inputs: in the race check on one thread, which shows up
   a dependence whatever the scheduling; in parallel; and as the original loop, whose results stand. */
#ifndef GPCC_VERIFY_VERIFY_H
#define GPCC_VERIFY_VERIFY_H

#include "execute/job.h"

/* Saves what the loop may write, and runs the race check. Nothing is on the device. Returns false, after a
   warning, if the loop cannot be verified. */
bool gpcc_begin_verification(Job *job);
/* A single host thread would not regroup a reduction. Returns whether the forward run's results have taken
   the place of theirs. */
bool gpcc_stand_in_for_tasks(Job *job, int threads);
/* Sets the parallel run's results aside, restores the inputs, and sets gpcc_verifying. If there was no
   parallel run, drops the verification. */
void gpcc_keep_parallel_results(Job *job, bool has_run);
/* A marked loop that the original loop calls just runs as it is. */
void gpcc_note_nested_loop(const struct gpcc_site *site);
/* gpcc_verify will compare what is then at the address with this value. */
void gpcc_expect_value(const struct gpcc_site *site, const char *name, const void *address, const void *value,
                       long kind, long size);

#endif
