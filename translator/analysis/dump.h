/* What the analysis has found, as text for --emit-ir. docs/ir.md explains it. */
#ifndef GPCC_ANALYSIS_DUMP_H
#define GPCC_ANALYSIS_DUMP_H

#include "analysis/footprint.h"
#include "analysis/loops.h"
#include "analysis/plan/plan.h"

const char *describe_polynomial(Polynomial polynomial);
const char *describe_condition(const Condition *condition);
const char *describe_box(const Box *box, const Object *object);
const char *dump_trace(const Marked *marked);
const char *dump_plans(const Marked *marked);

#endif
