/* Where GP_DEVICE=auto runs a loop. It decides from counts, never from clocks, so that two runs agree. */
#ifndef GPCC_LAUNCH_CHOICE_H
#define GPCC_LAUNCH_CHOICE_H

#include "memory/pool.h"

#include <gpcc/runtime.h>

typedef enum {
    ON_ONE_THREAD,
    ON_ALL_THREADS,
    ON_THE_DEVICE
} Place;

typedef struct {
    Place place;
    const char *reason;
} Choice;

/* A thread's estimates, in seconds. A move is made once not making it has cost as much as making it would,
   which is never more than twice as slow as the best choice in hindsight. A stay is a stretch of the program
   in which data could remain on the device. */
typedef struct {
    double thread_savings;  /* that host threads would have made */
    double startup_savings; /* that the device would have made in earlier stays, after their copies */
    double balance;         /* the device's gain in this stay, less the copies made for it */
    double largest_move;    /* of a loop's data in this stay */
    int losses;             /* stays in a row in which the device lost; each doubles the gain required */
    bool has_moved;         /* in this stay */
} Account;

/* Why the original loop is best whatever its footprint, or null. Nothing is on the device. */
const char *gpcc_rule_out(Account *account, const struct gpcc_call *call, size_t pointers_last_time);
/* Uses the session's footprint. */
Choice gpcc_choose_place(Session *session, const struct gpcc_call *call, bool may_use_device);
/* How long the kernels would take once launched, to go through this many bytes. */
double gpcc_busy_seconds(const struct gpcc_call *call, double bytes);
/* In seconds, on a machine with a few cores. */
double gpcc_threads_would_save(const struct gpcc_call *call);
bool gpcc_repays_threads(double savings);
/* How long the host's trial would take. */
double gpcc_trial_seconds(const struct gpcc_call *call, bool is_speculative, int threads);
void gpcc_charge_copy(Account *account, size_t bytes);
void gpcc_end_stay(Account *account);

#endif
