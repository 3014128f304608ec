/* Whether any code can look at a program's arrays once it ends: if not, they need not come back. */
#ifndef GPCC_RESIDENCY_PROGRAM_ENDING_H
#define GPCC_RESIDENCY_PROGRAM_ENDING_H

#include "ir/ir.h"

/* For a program made of these units (of Unit) and the C library alone. */
bool ends_unseen(const List *units);

#endif
