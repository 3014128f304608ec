/* A short last loop, such as one over the five values of a cell. */
#ifndef GPCC_SCHEDULE_MAPPING_SHORT_AXIS_H
#define GPCC_SCHEDULE_MAPPING_SHORT_AXIS_H

#include "analysis/plan/plan.h"

/* A copy of the plan in which its last two chain loops share the axis x; NULL unless the last would leave
   threads of a warp idle. */
Plan *fold_short_axis(const Plan *plan);

#endif
