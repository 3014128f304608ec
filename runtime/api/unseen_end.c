/* A file of its own, so that it is in a program only if the link asks for it. */
#include "gpcc/runtime.h"

const char gpcc_ends_unseen = 0;
