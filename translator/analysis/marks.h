/* What the loop directives of OpenMP and OpenACC mean for offloading. */
#ifndef GPCC_ANALYSIS_MARKS_H
#define GPCC_ANALYSIS_MARKS_H

#include "ir/ir.h"

/* Under -fgp-marks, gives each such loop a directive of ours. For any marked loop, notes which variables
   gcc's code would work on copies of, and what else would keep it from meaning the same on the device. */
void take_marks(Unit *unit);

/* Once the offloaded loops are known (both of Stmt), adapts the parallel regions around them. Those in 'open'
   may yet be refused at link time. */
void adapt_teams(Unit *unit, const List *offloaded, const List *open);

#endif
