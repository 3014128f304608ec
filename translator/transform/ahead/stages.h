/* A series of marked loops that go to the device together, before the host reaches the first of them.

   Neighbours that can be fused form one stage, which is one kernel. A later stage reads what earlier ones
   have reduced where they left it on the device, so the host need not wait in between. The host code then
   runs as written, and each loop finds its work done. From any stage that the runtime declines, the loops run
   by themselves. */
#ifndef GPCC_TRANSFORM_AHEAD_STAGES_H
#define GPCC_TRANSFORM_AHEAD_STAGES_H

#include "transform/ahead/turns.h"
#include "translate.h"

typedef struct {
    List turns; /* of Turn */
    const Offload *offload;
    List reads; /* of Own: those of earlier stages */
} Stage;

typedef struct {
    const Stmt *first; /* the statement before which it runs */
    List stages;       /* of Stage */
} Series;

/* Of Series. 'offloads' maps each offloaded loop to its Offload; 'stage_count' numbers the unit's kernels. */
List find_series(Function *function, const Map *offloads, const TranslateOptions *options, int *stage_count);
void remark_on_series(const Series *series);

#endif
