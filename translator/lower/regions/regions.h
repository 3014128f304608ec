/* A region: marked loops that go to the device together, before the host reaches the first of them.

   Neighbours that can be fused form one fused kernel, which is one kernel. A later fused kernel reads what
   earlier ones have reduced where they left it on the device, so the host need not wait in between. The host
   code then runs as written, and each loop finds its work done. From any fused kernel that the runtime
   declines, the loops run by themselves. */
#ifndef GPCC_LOWER_REGIONS_REGIONS_H
#define GPCC_LOWER_REGIONS_REGIONS_H

#include "ir/options.h"
#include "lower/regions/instances.h"

typedef struct {
    List instances; /* of Instance */
    const Offload *offload;
    List reads; /* of Output: those of earlier fused kernels */
} FusedKernel;

typedef struct {
    const Stmt *first;  /* the statement before which it runs */
    List fused_kernels; /* of FusedKernel */
} Region;

/* Of Region. 'offloads' maps each offloaded loop to its Offload; 'fused_kernel_count' numbers the unit's
 * kernels. */
List find_regions(Function *function, const Map *offloads, const TranslateOptions *options,
                  int *fused_kernel_count);
void remark_on_region(const Region *region);

#endif
