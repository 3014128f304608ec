/* Finds the functions of a whole program that run while data may be on the device. */
#ifndef GPCC_RESIDENCY_PROGRAM_TIME_LOOPS_H
#define GPCC_RESIDENCY_PROGRAM_TIME_LOOPS_H

#include "residency/program/parts.h"

/* Gives the parts the facts that have those functions instrumented. A function that is missed costs copies,
   but never a result: its callers find at run time that it is not instrumented. */
void follow_time_loops(Program *program);

#endif
