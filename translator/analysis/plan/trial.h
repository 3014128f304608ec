/* A trial runs the part of a nest that works out the addresses in doubt, and marks those in shadow memory.
   If that part only reads, the trial is an inspector. If it needs what the loop writes, it is a speculative
   run, which the runtime undoes (the LRPD test of Rauchwerger and Padua). */
#ifndef GPCC_ANALYSIS_PLAN_TRIAL_H
#define GPCC_ANALYSIS_PLAN_TRIAL_H

#include "analysis/plan/planner.h"

typedef enum {
    DROPPED,
    KEPT_IN_PART,
    KEPT_WHOLE,
    KEPT_ARGUMENTS, /* of a library call, which need not be made */
} Kept;

typedef struct {
    const Plan *plan;
    List marked;         /* of Group */
    List seeds;          /* of Access: those that are marked, or whose range is in doubt */
    Map accesses_at;     /* from an lvalue, a pointer argument or the cause of a write to a List of Access */
    Map kept;            /* from Expr, Stmt and Function to Kept */
    Map is_needed;       /* of Group, of an Object without one, and of a Function for its result */
    List reads, writes;  /* of Object: those whose memory it touches */
    bool is_speculative; /* it may read a value that an earlier iteration has yet to write */
    int size;            /* of the two maps, which only grow */
} Trial;

/* 'marked' (of Group) get marks, and 'checked' (of Access) only a range check. */
Trial *plan_trial(const Plan *plan, const List *marked, const List *checked);
Kept how_kept(const Trial *trial, const void *node);
bool needs_variable(const Trial *trial, const Variable *variable);

#endif
