/* Whether the waves of a wavefront are wide enough to pay for the wait between them. */
#include "execute/job.h"

/* In operations, as the host would do them. A launch with the steps of one tile lasts about as long as 60,000
   of them, and threads meet in about 20,000. */
static const double DEVICE_WAVE_WORK = 250e3, HOST_WAVE_WORK = 80e3;

bool gpcc_waves_suit_device(const Job *job)
{
    return !(job->flags & GPCC_IN_WAVES) ||
           job->call->work >= DEVICE_WAVE_WORK * (double)job->call->device.waves;
}

bool gpcc_waves_suit_threads(const Job *job)
{
    const struct gpcc_call *call = job->call;
    return !(job->flags & GPCC_IN_WAVES) ||
           (call->host.tasks[0].count > 1 && call->work >= HOST_WAVE_WORK * (double)call->host.waves);
}
