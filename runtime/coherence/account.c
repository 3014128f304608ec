#include "coherence/account.h"

/* Measured with an H200 on PCIe 5, and rounded against the GPU. */
static const double COPY_SECONDS = 10e-6, LINK_BYTES_PER_SECOND = 25e9;

enum {
    MAX_LOSSES = 20
};

double gpcc_copy_seconds(double bytes)
{
    return bytes > 0 ? COPY_SECONDS + bytes / LINK_BYTES_PER_SECOND : 0;
}

void gpcc_charge_copy(Account *account, size_t bytes)
{
    account->balance -= gpcc_copy_seconds((double)bytes);
}

void gpcc_end_stay(Account *account)
{
    if (!account->has_moved)
        account->startup_savings +=
            account->balance > account->largest_move ? account->balance - account->largest_move : 0;
    else if (account->balance >= 0)
        account->losses = 0;
    else if (account->losses < MAX_LOSSES)
        account->losses++;
    account->balance = account->largest_move = 0;
    account->has_moved = false;
}
