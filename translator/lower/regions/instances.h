/* Follows host code through marked loops that have only arithmetic on scalars between them, and through
   calls. Each loop is restated over the values that variables have before the first, so it can run that
   early. */
#ifndef GPCC_LOWER_REGIONS_INSTANCES_H
#define GPCC_LOWER_REGIONS_INSTANCES_H

#include "lower/offload.h"

/* A variable from outside a loop that the loop assigns. */
typedef struct {
    Variable *original, *stand_in;
    Expr *initial;
    bool is_live;
} Output;

/* One run of a marked loop. */
typedef struct {
    const Stmt *original;
    const Offload *offload; /* how it runs by itself */
    /* A copy. It names stand-ins for its own variables, and for those of earlier instances that it reads. */
    Stmt *loop;
    List outputs;    /* of Output */
    int statement;   /* the child of the block that leads to it */
    int called_from; /* that child's line, if the loop is in another function; else 0 */
} Instance;

/* Of Instance: the first is in the block's child 'first'. 'offloads' maps each offloaded loop to its Offload.
 */
List follow_instances(const Stmt *block, int first, const Map *offloads);

#endif
