/* A GPU reserves a kernel's stack frame for every thread that it could run, and a host thread's stack is
   small. So the largest locals of a loop leave the stack, and each thread gets them as it gets a
   variable-length array. */
#ifndef GPCC_NORMALIZE_LARGE_LOCALS_H
#define GPCC_NORMALIZE_LARGE_LOCALS_H

#include "analysis/nest.h"

/* Before the trace: makes each of them an array with no initializer. */
void prepare_large_locals(Nest *nest);
/* Once the plan is known to allow copies: gives their declarations a length. */
void move_large_locals(Nest *nest);

#endif
