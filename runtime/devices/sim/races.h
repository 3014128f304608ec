/* Finds data races among the threads of a simulated launch. Called under the lock. */
#ifndef GPCC_DEVICES_SIM_RACES_H
#define GPCC_DEVICES_SIM_RACES_H

#include "sim_device.h"

/* The first race is described in launch->race, unless that already holds one. */
void gpcc_races_watch(const SimLaunch *launch);

/* What kernels that were built with checks call. */
void gpcc_races_access(const void *address, unsigned long size, enum gpcc_sim_access kind);
void gpcc_races_fence(void);

/* Before the running thread waits or ends. */
void gpcc_races_finish_store(void);

#endif
