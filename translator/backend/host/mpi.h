/* MPI calls that report what they touch. */
#ifndef GPCC_BACKEND_HOST_MPI_H
#define GPCC_BACKEND_HOST_MPI_H

#include "backend/host/glue.h"

/* Sends a call from MPI's table, in the text of 'caller', through a function that tells the runtime. */
void redirect_mpi_call(Glue *glue, const Function *caller, const Expr *call);

#endif
