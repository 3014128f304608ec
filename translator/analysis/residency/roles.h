/* Which functions of a unit take part in keeping data on the device. */
#ifndef GPCC_ANALYSIS_RESIDENCY_ROLES_H
#define GPCC_ANALYSIS_RESIDENCY_ROLES_H

#include "analysis/nest.h"
#include "analysis/residency/exposure.h"
#include "ir/walk.h"

typedef struct {
    const Unit *unit;
    const Exposure *exposure;
    bool has_companions, wraps;
    Map is_offloaded; /* of Stmt */
    Map offloads;     /* of Function: a call of it may run a marked loop of this unit */
    /* Of Function: it announces what it touches, so data may stay on the device while it runs. A function of
       another file is here if it may do so; the linker decides. */
    Map announces;
    List members; /* of Function: this unit's that announce. The list may grow. */
} Roles;

/* 'loops' (of Stmt) are those that are offloaded. */
Roles find_roles(const Unit *unit, const List *loops, bool has_companions, bool wraps);
/* Makes a function of the unit announce, if it can. */
bool recruit(Roles *roles, const Function *function);
/* Whether it opens a scope. Others only carry on that of their caller. */
bool opens_scope(const Roles *roles, const Function *function);
/* Whether it holds an offloaded loop, or a call of a function that announces. */
bool leaves_host(const Roles *roles, const Nodes *nodes);
/* The accesses of host code, unless the nest has a refusal. */
Nest *summarise(const Roles *roles, const Function *function, Stmt *statement);

#endif
