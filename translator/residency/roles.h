/* Which functions of a unit take part in keeping data on the device. */
#ifndef GPCC_RESIDENCY_ROLES_H
#define GPCC_RESIDENCY_ROLES_H

#include "analysis/nest.h"
#include "ir/linkage.h"
#include "ir/walk.h"
#include "residency/exposure.h"

typedef struct {
    const Unit *unit;
    const Exposure *exposure;
    const Linkage *linkage;
    List allocators; /* of Function: the runtime may call them */
    bool wraps;
    Map is_offloaded; /* of Stmt */
    Map offloads;     /* of Function: a call of it is known to run marked loops */
    Map repeats;      /* of Function: and more than one */
    /* Of Function: its callers rely on it to report what it touches. Functions of other files, and
       pointers, are here too: the caller asks the runtime whether they do. */
    Map is_instrumented;
    /* Of Function: this unit's that are instrumented, some only for the sake of other files. The list may
     * grow. */
    List members;
    Map is_in_time_loop; /* of Function: a host loop that offloads may call it */
    Map is_hot;          /* of Function: a host loop that does not offload may call it */
    /* Of Function: no summary includes it, so its callers reckon with its leaving data on the device. */
    Map may_leave_data;
} Roles;

/* 'loops' (of Stmt) are those that are offloaded. */
Roles find_roles(const Unit *unit, const List *loops, const Linkage *linkage, bool wraps);
/* Instruments a function of the unit, if it can, and if that may keep anything on the device. */
bool recruit(Roles *roles, const Function *function);
/* Whether it is a call of a function of which only the name is known. */
bool is_opaque_call(const Roles *roles, const Expr *expr);
/* Whether the function holds an offloaded loop or calls one, more than once in all. */
bool offloads_repeatedly(const Roles *roles, const Function *function);
/* Whether it opens a scope. Others only carry on that of their caller. */
bool opens_scope(const Roles *roles, const Function *function);
/* Whether it may run an offloaded loop. */
bool may_offload(const Roles *roles, const Nodes *nodes);
/* Whether it holds an offloaded loop, or a call of a function that is instrumented. */
bool leaves_host(const Roles *roles, const Nodes *nodes);
/* Whether it only computes with local numbers. That touches nothing, even in types that the IR lacks. */
bool is_local_arithmetic(const Nodes *nodes);
/* Of Expr: those of an isolated nest, and of its callees. */
List expressions_in(const Nest *nest);
/* The accesses of host code, unless the nest has a refusal. */
Nest *summarise(const Roles *roles, const Function *function, Stmt *statement);

#endif
