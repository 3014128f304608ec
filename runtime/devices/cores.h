/* Which cores the runtime's threads may run on, and how many threads are worth running there.
   device.h declares gpcc_core_count. */
#ifndef GPCC_DEVICES_CORES_H
#define GPCC_DEVICES_CORES_H

#include <pthread.h>

/* Lets a thread that the caller is about to start use all the process's cores, even if the caller is bound.
 */
void gpcc_allow_all_cores(pthread_attr_t *attributes);

/* The threads for a task: what the program or the user has asked of OpenMP, or else one for each core.
   1 inside the program's own parallel region. */
int gpcc_wanted_threads(void);

#endif
