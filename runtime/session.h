/* One thread's dealings with the device: its stream, its copies of the program's data, and the work that
   it has in flight. Nothing in a session is shared, so nothing in it is locked. */
#ifndef GPCC_SESSION_H
#define GPCC_SESSION_H

#include "devices/device.h"
#include "footprint/footprint.h"
#include "launch/ahead.h"
#include "launch/choice.h"
#include "launch/status.h"
#include "memory/mirrors.h"
#include "memory/pool.h"
#include "reports/timing.h"

struct Session {
    const struct gpcc_site *site; /* the statement being served, which gets the blame; may be null */
    Device *device;               /* null until this thread first uses it */
    DeviceStream *stream;
    bool is_busy; /* the stream may have work left */

    Mirrors mirrors;
    size_t announcements; /* by host code, since the last loop */
    Blocks retired;       /* given up, but perhaps still used by the stream */
    Footprint footprint;
    Reaches reaches;
    Status status;
    Saved host_backup; /* kept for the sake of its pages */
    Ahead ahead;
    Account account;
    Timings timings;
    DeviceStream *upload_stream, *download_stream; /* for pipelines; made at first need */
    struct Verification *verification;
};

/* The calling thread's session. The first call in the process reads the settings. */
Session *gpcc_session(void);
/* The same, for a call from the program: 'frame' is where the runtime's frames begin. */
Session *gpcc_serve(const struct gpcc_site *site, const void *frame);

/* Ends the program if a call to the device failed. */
void gpcc_check(Session *session, DeviceStatus status);
/* Waits for the stream, and reports the faults of its kernels. */
void gpcc_settle(Session *session);
/* Brings host memory up to date and gives up every device copy. */
void gpcc_go_home(Session *session);

#define ON_STREAM(session, operation, ...)                                                                   \
    gpcc_check(session, (session)->device->operations->operation((session)->stream, __VA_ARGS__))
#define ON_DEVICE(session, operation, ...)                                                                   \
    gpcc_check(session, (session)->device->operations->operation((session)->device, __VA_ARGS__))

#endif
