/* Lennard-Jones atoms in a periodic box, in reduced units: the system and what each file does to it. */
#ifndef DYNAMICS_H
#define DYNAMICS_H

#define CUTOFF 2.5
#define SKIN 0.4 /* neighbour lists reach this much further, so that they last several steps */
#define MAX_NEIGHBOURS 160

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    int atoms;
    double box; /* the length of a side */
    Vector *position, *velocity, *force;
    int *neighbour_count;
    int *neighbours; /* MAX_NEIGHBOURS places per atom */
} System;

/* pair.c. Marked loops in other files call these. */
Vector separation(Vector a, Vector b, double box);
double squared_length(Vector v);
double lennard_jones(double squared_distance, double *force_per_distance);

/* neighbours.c. Returns the longest list's length; above MAX_NEIGHBOURS the lists are incomplete. */
int find_neighbours(System *system);

/* motion.c */
double compute_forces(System *system);    /* returns the potential energy */
double kick(System *system, double time); /* returns the kinetic energy */
void drift(System *system, double time);

#endif
