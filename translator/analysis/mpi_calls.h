/* The effects on memory of MPI's common calls. */
#ifndef GPCC_ANALYSIS_MPI_CALLS_H
#define GPCC_ANALYSIS_MPI_CALLS_H

#include "ir/ir.h"

/* Sizes depend on datatypes and communicators that only MPI can explain, when the program runs. So an effect
   is C text, which backend/host/mpi.c puts around the call; that file defines the functions that it uses. */
typedef struct {
    const char *names;      /* each between spaces */
    const char *parameters; /* those called 'op' and '...type' are examined for being predefined */
    const char *before;     /* statements, one a line */
    const char *after;      /* likewise; 'error' is the call's result */
    bool keeps_buffers;     /* it goes on using them after it returns */
} MpiCall;

/* NULL if the function is not in the table. */
const MpiCall *find_mpi_call(const Function *function);
/* Where ranks reach into each other's memory, any message may be the signal to do so. */
bool shares_memory_with_ranks(const Unit *unit);
/* Of Function: those of the table that the unit calls, if the table holds for this unit. */
List known_mpi_functions(const Unit *unit);

#endif
