/* Joins the text of loops whose headers match. The analysis says whether the result means the same. */
#ifndef GPCC_TRANSFORM_AHEAD_FUSION_H
#define GPCC_TRANSFORM_AHEAD_FUSION_H

#include "transform/ahead/turns.h"

/* A new loop whose outer 'depth' levels serve all the turns (of Turn), or NULL. */
Stmt *fuse_turns(const List *turns, int depth);

#endif
