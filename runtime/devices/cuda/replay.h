/* A launch takes the driver 4 us, but a kernel in a graph just over 1. Once a stream has seen the very same
   few launches over and over, with nothing in between, it holds them back and sends them a graph at a time.
   Whatever else comes first sends those held one by one, so the stream's order never changes. */
#ifndef GPCC_DEVICES_CUDA_REPLAY_H
#define GPCC_DEVICES_CUDA_REPLAY_H

#include "../device.h"

typedef struct Replay Replay;

DeviceStatus gpcc_cuda_launch_brief(DeviceStream *stream, const DeviceKernel *kernel,
                                    const LaunchShape *shape, void **parameters);
/* Before any other work on the stream. Several threads may call this at once. */
DeviceStatus gpcc_cuda_send_held(DeviceStream *stream);
void gpcc_cuda_free_replay(DeviceStream *stream);

#endif
