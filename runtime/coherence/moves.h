/* Copies sets of ranges between the host, a device copy and its snapshot, in as few transfers as it can. */
#ifndef GPCC_COHERENCE_MOVES_H
#define GPCC_COHERENCE_MOVES_H

#include "coherence/device_copy.h"
#include "transfer/transfer.h"

/* 'cause' is the host statement that made the upload necessary, or null. */
void gpcc_upload_ranges(DeviceContext *context, const DeviceCopy *copy, const Ranges *set, bool is_careful,
                        const struct gpcc_site *cause);
void gpcc_download_ranges(DeviceContext *context, const DeviceCopy *copy, const Ranges *set);
/* Fails for lack of memory. */
bool gpcc_save_to_snapshot(DeviceContext *context, const DeviceCopy *copy, const Ranges *set);
/* Changes just those host bytes in which the device copy differs from its snapshot. Spoils the snapshot
 * there. */
void gpcc_download_changes(DeviceContext *context, const DeviceCopy *copy, const Ranges *set);

TransferBox gpcc_transfer_box_of(const DeviceCopy *copy, const Box *box);

#endif
