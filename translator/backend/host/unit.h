/* The host code of a whole unit, once everything is decided. */
#ifndef GPCC_BACKEND_HOST_UNIT_H
#define GPCC_BACKEND_HOST_UNIT_H

#include "residency/unit_plan.h"

typedef struct {
    const char *text;  /* preprocessed C */
    const char *stubs; /* C for an object of its own; or NULL */
} HostCode;

HostCode write_host_code(const UnitPlan *plan);
/* Whether other files' loops may call functions of this one, even without its source. */
bool has_routines(const Unit *unit);

#endif
