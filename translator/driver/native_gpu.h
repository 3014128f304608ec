/* The GPUs of the machine that compiles, for --offload-arch=native. */
#ifndef GPCC_DRIVER_NATIVE_GPU_H
#define GPCC_DRIVER_NATIVE_GPU_H

#include "support/list.h"

/* Of char *, such as "sm_90": one for each card. Empty without a driver. */
List native_architectures(void);

#endif
