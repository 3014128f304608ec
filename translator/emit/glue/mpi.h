/* MPI calls that announce what they touch. */
#ifndef GPCC_EMIT_GLUE_MPI_H
#define GPCC_EMIT_GLUE_MPI_H

#include "emit/glue/glue.h"

/* Sends a call from MPI's table, in the text of 'caller', through a function that tells the runtime. */
void redirect_mpi_call(Glue *glue, const Function *caller, const Expr *call);

#endif
