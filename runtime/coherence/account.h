/* What keeping data on a device has gained and cost, for GP_DEVICE=auto. */
#ifndef GPCC_COHERENCE_ACCOUNT_H
#define GPCC_COHERENCE_ACCOUNT_H

#include <stdbool.h>
#include <stddef.h>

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

/* How long a copy to or from the device takes. */
double gpcc_copy_seconds(double bytes);
void gpcc_charge_copy(Account *account, size_t bytes);
void gpcc_end_stay(Account *account);

#endif
