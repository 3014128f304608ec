/* The helpers that kernels call, in 'namespace gp'. They are written in backend/cuda/prelude, in parts. A
   line '//@ NAME...' starts the part that defines those names. Helpers may also name the structs and
   constants of gpcc/runtime.h. A CUDA file gets only the parts that it uses, because NVRTC's time goes into
   every build. */
#ifndef GPCC_BACKEND_CUDA_PRELUDE_H
#define GPCC_BACKEND_CUDA_PRELUDE_H

#include <stdbool.h>

extern const char prelude_text[];

bool prelude_defines(const char *name);
/* The namespace with the parts that this code names as 'gp::NAME', and those that they need. May be empty. */
const char *prelude_for(const char *code);

#endif
