/* Loops whose results depend on which thread of an OpenMP team gets which iterations. */
#ifndef GPCC_ANALYSIS_THREAD_STATE_H
#define GPCC_ANALYSIS_THREAD_STATE_H

#include "ir/ir.h"

/* The variable that a 'for' loop steps, or NULL. */
const Variable *counter_of(const Stmt *loop);
/* Why the team's first thread may not take all iterations of the loop, or NULL. 'region' is the parallel
   region around it, or the loop itself if it starts one, or else the body of its function. */
const char *why_schedule_matters(const Unit *unit, const Stmt *region, const Stmt *loop);

#endif
