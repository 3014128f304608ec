/* A GPU reserves a kernel's stack frame for every thread that it could run, and a host thread's stack is
   small. So the largest locals of a loop leave the stack, and each thread gets them as it gets a
   variable-length array. */
#ifndef GPCC_NORMALIZE_LARGE_LOCALS_H
#define GPCC_NORMALIZE_LARGE_LOCALS_H

#include "normalize/code.h"

/* Before the trace: makes each of them an array with no initializer. */
void prepare_large_locals(Code *code);
/* Of Variable: those that are to leave the stack. */
List find_large_locals(const Code *code);

#endif
