/* Copies sets of ranges between the host, a mirror and its twin, in as few transfers as it can. */
#ifndef GPCC_MEMORY_MOVES_H
#define GPCC_MEMORY_MOVES_H

#include "memory/mirror.h"
#include "transfers/transfer.h"

/* 'cause' is the host statement that made the upload necessary, or null. */
void gpcc_upload_ranges(Session *session, const Mirror *mirror, const Ranges *set, bool is_careful,
                        const struct gpcc_site *cause);
void gpcc_download_ranges(Session *session, const Mirror *mirror, const Ranges *set);
/* Fails for lack of memory. */
bool gpcc_save_to_twin(Session *session, const Mirror *mirror, const Ranges *set);
/* Changes just those host bytes in which the mirror differs from its twin. Spoils the twin there. */
void gpcc_download_changes(Session *session, const Mirror *mirror, const Ranges *set);

TransferBox gpcc_transfer_box_of(const Mirror *mirror, const Box *box);

#endif
