/* From a marked loop to the code that runs it, or to the reason why nothing can. */
#ifndef GPCC_ANALYSIS_LOOPS_H
#define GPCC_ANALYSIS_LOOPS_H

#include "analysis/nest.h"
#include "ir/options.h"

typedef struct {
    Stmt *loop;
    Function *function;
    const Directive *directive; /* NULL for a loop inside a marked one that is sequential */
    Nest *nest;
    List plans;     /* of Plan; empty if the nest has a refusal, or calls that are missing */
    bool is_traced; /* only planning can have refused it */
    bool is_void;   /* its plans rest on a test that fails for all sizes that matter */
} Marked;

Marked analyse_loop(Stmt *loop, Function *function, const Directive *directive,
                    const TranslateOptions *options);
/* Of Marked: the outermost loops inside a sequential one that are provably parallel. */
List find_parallel_loops_inside(const Marked *outer, const TranslateOptions *options);

#endif
