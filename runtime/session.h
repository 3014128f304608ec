/* One thread's dealings with one device: its stream, its copies of the program's data, and the work that it
   has in flight. Nothing in it is shared, so nothing in it is locked. */
#ifndef GPCC_SESSION_H
#define GPCC_SESSION_H

#include "memory/account.h"
#include "memory/pool.h"
#include "memory/status.h"
#include "reports/timing.h"
#include "support/ranges.h"

typedef struct Mirror Mirror;
typedef struct Reach Reach;
typedef struct Verdict Verdict;

typedef struct {
    Ranges ranges; /* of the items, side by side for a quick search; neighbours may touch */
    Mirror **items;
    size_t capacity;
    unsigned long clock; /* counts the loops run; a mirror whose last use is now is in use */
} Mirrors;

typedef struct {
    Verdict **items; /* the newest last */
    size_t count, capacity;
} Verdicts;

enum {
    CACHED_REACHES = 16
};

/* Following pointers takes far longer than a kernel does, so a time loop does it once. The cache holds while
   gpcc_resident is set, since only then does the host announce its writes. */
typedef struct {
    Reach *items[CACHED_REACHES]; /* the newest last */
    size_t count;
    Verdicts verdicts; /* which rest on the contents of memory too */
} Reaches;

typedef struct {
    const struct gpcc_site *site; /* the statement being served, which gets the blame; may be null */
    Device *device;               /* null until this thread first uses it */
    DeviceStream *stream;
    DeviceStream *upload_stream, *download_stream; /* for pipelines; made at first need */
    bool is_busy;                                  /* the stream may have work left */

    Mirrors mirrors;
    Reaches reaches;
    Blocks retired; /* given up, but perhaps still used by the stream */
    Status status;
    Account account;
    Timings timings;
} Session;

/* Ends the program if a call to the device failed. */
void gpcc_check(Session *session, DeviceStatus status);
/* Waits for the stream, and reports the faults of its kernels. */
void gpcc_settle(Session *session);

#define ON_STREAM(session, operation, ...)                                                                   \
    gpcc_check(session, (session)->device->operations->operation((session)->stream, __VA_ARGS__))
#define ON_DEVICE(session, operation, ...)                                                                   \
    gpcc_check(session, (session)->device->operations->operation((session)->device, __VA_ARGS__))

/* Fails if neither the device nor GP_MEMORY_LIMIT leaves room, even after releasing all unused blocks. */
bool gpcc_take_block(Session *session, size_t size, Block *block);
/* This thread may use it again at once, in the order of its stream, and others after the next wait. Empties
   'block'. */
void gpcc_retire_block(Session *session, Block *block);
/* The most that this thread could take now. */
size_t gpcc_obtainable_bytes(Session *session);

/* For the profile: around work on the stream that counts for a loop, and after a copy. */
void gpcc_begin_timing(Session *session, LoopProfile *loop);
void gpcc_end_timing(Session *session);
void gpcc_profile_copy(const Session *session, CopyRecord record);

#endif
