/* A cubic crystal melts: molecular dynamics with neighbour lists, spread over several files.
   Build with all the .c files of this folder on one command line, and -lm.
   Usage: molecular-dynamics [ATOMS_PER_SIDE [STEPS]] */
#include "../sample.h"
#include "dynamics.h"

#define SPACING 1.1
#define TIME_STEP 0.004
#define STEPS_PER_LIST 10

static System make_crystal(int side)
{
    int atoms = side * side * side;
    System system = {
        .atoms = atoms,
        .box = side * SPACING,
        .position = allocate(atoms, sizeof(Vector)),
        .velocity = allocate(atoms, sizeof(Vector)),
        .force = allocate(atoms, sizeof(Vector)),
        .neighbour_count = allocate(atoms, sizeof(int)),
        .neighbours = allocate(atoms, MAX_NEIGHBOURS * sizeof(int)),
    };
    srand48(1);
    for (int i = 0; i < atoms; i++) {
        system.position[i].x = SPACING * (i % side);
        system.position[i].y = SPACING * (i / side % side);
        system.position[i].z = SPACING * (i / side / side);
        system.velocity[i].x = 3 * (drand48() - 0.5);
        system.velocity[i].y = 3 * (drand48() - 0.5);
        system.velocity[i].z = 3 * (drand48() - 0.5);
    }
    return system;
}

static void update_neighbours(System *system)
{
    int longest = find_neighbours(system);
    if (longest > MAX_NEIGHBOURS) {
        fprintf(stderr, "an atom has %d neighbours: raise MAX_NEIGHBOURS\n", longest);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    /* The smallest box is twice as wide as a neighbour list reaches. */
    int side = number_argument(argc, argv, 1, "ATOMS_PER_SIDE", 20, 6, 200);
    int steps = number_argument(argc, argv, 2, "STEPS", 100, 1, 100000000);
    System system = make_crystal(side);

    double start = seconds();
    update_neighbours(&system);
    compute_forces(&system);
    for (int step = 1; step <= steps; step++) {
        kick(&system, TIME_STEP / 2);
        drift(&system, TIME_STEP);
        if (step % STEPS_PER_LIST == 0)
            update_neighbours(&system);
        double potential = compute_forces(&system) / system.atoms;
        double kinetic = kick(&system, TIME_STEP / 2) / system.atoms;
        if (step % 10 == 0 || step == steps)
            printf("step %4d: potential %.8e, kinetic %.8e, total %.8e\n", step, potential, kinetic,
                   potential + kinetic);
    }
    report_time(start);

    free(system.position);
    free(system.velocity);
    free(system.force);
    free(system.neighbour_count);
    free(system.neighbours);
    return 0;
}
