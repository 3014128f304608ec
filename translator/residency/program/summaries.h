/* Host functions whose accesses their callers in other files report, as they would within one file. */
#ifndef GPCC_RESIDENCY_PROGRAM_SUMMARIES_H
#define GPCC_RESIDENCY_PROGRAM_SUMMARIES_H

#include "residency/program/parts.h"

/* Makes the callee's definition such a function, if it can be one. */
void offer_summary(Program *program, const Function *callee);
/* Whether the part's calls of it are summarised; if so, sees to all that this takes. */
bool take_summary(Program *program, Part *part, const Function *callee);

#endif
