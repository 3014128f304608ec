/* A new order for a marked loop that its own loops serve badly: loops on the host around kernels. */
#ifndef GPCC_LOWER_SCHEDULES_SCHEDULE_H
#define GPCC_LOWER_SCHEDULES_SCHEDULE_H

#include "analysis/loops.h"
#include "lower/offload.h"
#include "schedule/search.h"

/* A parallel nest over the inputs and the iterators of the host's loops. */
typedef struct {
    const Node *node;
    int depth;        /* the host's loops around it */
    Function *launch; /* what the schedule's program calls to run it */
    Offload *offload;
} Step;

typedef struct {
    const Buffer *buffer;
    Variable *offset; /* an input: its place in the room for temporaries, in bytes */
    Variable *lows[MAX_DEPTH], *lengths[MAX_DEPTH]; /* inputs: the box of its subscripts */
} Temporary;

typedef struct Schedule {
    Model *model;
    Offload *whole;   /* the arrays, guards and outcomes of the marked loop; it has no procedures */
    Stmt *program;    /* blocks, loops, branches, declarations and the steps' launches, over the inputs */
    List steps;       /* of Step */
    List temporaries; /* of Temporary */
    Expr *room;       /* for them all, in bytes, over the nest's parameters */
    /* If not 0, the loop keeps its own plans, and the schedule only serves on a device, with this many
       threads in the mean. */
    int fewest_threads;
} Schedule;

/* choice.c */
/* NULL unless it beats the plans of the loop itself, or else those of the loops inside it.
   Notes which of those plans are void. */
Schedule *schedule_loop(Marked *marked, const char *name);

/* steps.c */
/* NULL if a step cannot be lowered. */
Schedule *lower_schedule(Model *model, const List *nodes, const Directive *directive, const char *name);

/* temporaries.c */
/* Gives room to the snapshots, and to the expanded scalars that cannot be variables of a thread again. */
void find_temporaries(Schedule *schedule);
/* The lvalue for a reference to one of them; NULL if the buffer has no room. */
Expr *temporary_element(const Schedule *schedule, const Reference *reference);

/* generate.c */
/* A function of the parameters as a long, for where it is defined. */
Expr *expression_of_function(__isl_take isl_pw_aff *function);
Expr *test_for_parameters(__isl_take isl_set *parameters);
Stmt *generate_program(const Schedule *schedule, const List *nodes);
/* Of Stmt: a loop with an empty body for each coordinate of the step's threads. Each thread runs 'body'. */
List generate_step(const Schedule *schedule, const Step *step, Stmt **body);

/* remarks.c */
void remark_on_schedule(const Schedule *schedule);

#endif
