#!/bin/sh
# Runs mpi-heat on two nodes of four GPUs, one rank per GPU. Build on the login node, which needs no GPU:
#     OMPI_CC=gpcc mpicc -O2 mpi-heat.c -o mpi-heat -lm
#     sbatch mpi-heat.slurm
#SBATCH --job-name=mpi-heat
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:05:00

# Each rank picks a GPU by its rank within the node. Naming the device makes a missing GPU an error.
export GP_DEVICE=cuda
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" ./mpi-heat 32768 2000
