/* Forces from the neighbour lists, and the two halves of a velocity Verlet step. */
#include "dynamics.h"

double compute_forces(System *system)
{
    double energy = 0;
#pragma gp offload
    for (int i = 0; i < system->atoms; i++) {
        Vector total = {0, 0, 0};
        for (int k = 0; k < system->neighbour_count[i]; k++) {
            int j = system->neighbours[i * MAX_NEIGHBOURS + k];
            Vector apart = separation(system->position[i], system->position[j], system->box);
            double squared = squared_length(apart);
            if (squared > CUTOFF * CUTOFF)
                continue;
            double push;
            energy += 0.5 * lennard_jones(squared, &push); /* each pair is met twice */
            total.x += push * apart.x;
            total.y += push * apart.y;
            total.z += push * apart.z;
        }
        system->force[i] = total;
    }
    return energy;
}

double kick(System *system, double time)
{
    double energy = 0;
#pragma gp offload
    for (int i = 0; i < system->atoms; i++) {
        system->velocity[i].x += time * system->force[i].x;
        system->velocity[i].y += time * system->force[i].y;
        system->velocity[i].z += time * system->force[i].z;
        energy += 0.5 * squared_length(system->velocity[i]);
    }
    return energy;
}

void drift(System *system, double time)
{
#pragma gp offload
    for (int i = 0; i < system->atoms; i++) {
        system->position[i].x += time * system->velocity[i].x;
        system->position[i].y += time * system->velocity[i].y;
        system->position[i].z += time * system->velocity[i].z;
    }
}
