/* What is known about memory that other processes can see. */
#ifndef GPCC_API_SHARING_H
#define GPCC_API_SHARING_H

#include "support/ranges.h"

/* Unknown code is about to run, and may map more of it. Only the ranges in 'kept' stay on the device. */
void gpcc_forget_sharing(const Ranges *kept);

#endif
