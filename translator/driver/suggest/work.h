/* How often each statement of a program runs, and how many operations that comes to. */
#ifndef GPCC_DRIVER_SUGGEST_WORK_H
#define GPCC_DRIVER_SUGGEST_WORK_H

#include "driver/suggest/coverage.h"
#include "driver/suggest/program.h"

/* Over the whole run. */
typedef struct {
    double runs;
    double iterations; /* of a loop; for any other statement, its runs */
    double operations; /* with all that it holds and calls */
} Tally;

typedef struct {
    const JoinedProgram *program;
    const Coverage *coverage;
    bool is_measured; /* or else estimated */
    Map tallies;      /* from a Stmt to its Tally */
    double operations;
} Work;

/* Estimates if the coverage knows nothing of the program. */
Work find_work(const JoinedProgram *program, const Coverage *coverage);
Tally tally_of(const Work *work, const Stmt *statement);
/* The part of all of a function's calls that the statement makes, if it holds one. */
double share_of_calls(const Work *work, const Stmt *statement, const Function *callee);
/* Of a 'for' loop that counts from one constant to another; else negative. */
double constant_trips(const Stmt *loop);

#endif
