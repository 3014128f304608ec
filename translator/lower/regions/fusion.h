/* Joins the text of loops whose headers match. The analysis says whether the result means the same. */
#ifndef GPCC_LOWER_REGIONS_FUSION_H
#define GPCC_LOWER_REGIONS_FUSION_H

#include "lower/regions/instances.h"

/* A new loop whose outer 'depth' levels serve all the instances (of Instance), or NULL. */
Stmt *fuse_instances(const List *instances, int depth);

#endif
