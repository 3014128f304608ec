// Open MPI's wrapper builds a program that includes mpi.h with gpcc.
// REQUIRES: mpicc
// RUN: env OMPI_CC=%gpcc MPICH_CC=%gpcc mpicc -Wall -Werror -fgp-sim %s -o %t && %check %t
#include <mpi.h>
#include <stdio.h>

#include "Inputs/squares.c"

int main(void)
{
    int is_initialized;
    MPI_Initialized(&is_initialized);
    printf("%ld\n", sum_of_squares(COUNT) + is_initialized);
}
