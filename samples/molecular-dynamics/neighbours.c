/* Lists, for each atom, the atoms near enough to push it in the next few steps. */
#include "dynamics.h"

int find_neighbours(System *system)
{
    const double reach = CUTOFF + SKIN;
    int longest = 0;
#pragma gp offload
    for (int i = 0; i < system->atoms; i++) {
        int count = 0;
        for (int j = 0; j < system->atoms; j++) {
            Vector apart = separation(system->position[i], system->position[j], system->box);
            if (j == i || squared_length(apart) > reach * reach)
                continue;
            if (count < MAX_NEIGHBOURS)
                system->neighbours[i * MAX_NEIGHBOURS + count] = j;
            count++;
        }
        system->neighbour_count[i] = count;
        if (count > longest)
            longest = count;
    }
    return longest;
}
