/* The host code of a scheduled loop. */
#ifndef GPCC_BACKEND_HOST_STEPS_H
#define GPCC_BACKEND_HOST_STEPS_H

#include "backend/host/glue.h"
#include "lower/schedules/schedule.h"

/* Writes its launch function. 'other' names that of the loop's own plans, which is written; or is NULL. */
void write_schedule(Glue *glue, const char *name, const Directive *directive, const Schedule *schedule,
                    const char *other);

#endif
