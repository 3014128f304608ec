#include "plate.h"

static double mean(const double *cell, int side)
{
    return (cell[-1] + cell[1] + cell[-side] + cell[side]) / 4;
}

void relax(Plate *plate)
{
    const int side = plate->side;
    double *to = plate->next;
    for (int row = 1; row < side - 1; row++)
        for (int column = 1; column < side - 1; column++)
            to[row * side + column] = mean(&plate->heat[row * side + column], side);
    plate->next = plate->heat;
    plate->heat = to;
}
