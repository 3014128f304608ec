/* A team of neighbouring threads for each iteration, whose lanes share out the loops inside it. */
#ifndef GPCC_ANALYSIS_PLAN_TEAMS_H
#define GPCC_ANALYSIS_PLAN_TEAMS_H

#include "analysis/plan/plan.h"

/* What the lanes fold when their loop has ended. */
typedef struct {
    Group group;        /* the accesses inside the loop, and their operator */
    const Group *cell;  /* the plan's group, if it is a private variable */
    bool is_in_memory;  /* one element of a shared array; otherwise a variable */
    const Stmt *choice; /* the 'if' of a running maximum or minimum; or NULL */
} Fold;

typedef struct {
    Level *level;
    List folds; /* of Fold */
    bool writes_memory;
} TeamLoop;

/* Statements that only the first lane runs: those of the block from 'first' up to 'end'. */
typedef struct {
    const Stmt *block;
    int first, end;
    bool is_last; /* the iteration ends with them */
} Solo;

/* Every lane runs whatever is neither in a loop nor in a solo, so all have the same variables. */
typedef struct {
    Plan plan; /* with a chain and a condition of its own */
    int width;
    bool is_narrow; /* an int can count each loop */
    List loops;     /* of TeamLoop */
    List solos;     /* of Solo */
} Teams;

/* NULL unless teams are sound, and make neighbouring threads touch neighbouring memory. */
Teams *plan_teams(const Plan *plan);

#endif
