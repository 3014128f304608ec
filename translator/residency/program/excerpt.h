/* What an object must hold of its unit, so that a link without the source can finish open loops. */
#ifndef GPCC_RESIDENCY_PROGRAM_EXCERPT_H
#define GPCC_RESIDENCY_PROGRAM_EXCERPT_H

#include "ir/ir.h"

/* A unit with the routines, the open loops (of Directive), and what those call and name. Of a function that
   holds an open loop, nothing else is left. The original unit is no longer fit to translate. */
Unit *take_excerpt(Unit *unit, const List *open_loops);

#endif
