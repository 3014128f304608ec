/* The geometry and the physics of one pair of atoms. */
#include <math.h>

#include "dynamics.h"

static double nearest_image(double distance, double box)
{
    return distance - box * rint(distance / box);
}

Vector separation(Vector a, Vector b, double box)
{
    return (Vector){nearest_image(a.x - b.x, box), nearest_image(a.y - b.y, box),
                    nearest_image(a.z - b.z, box)};
}

double squared_length(Vector v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

/* Returns the pair's energy. */
double lennard_jones(double squared_distance, double *force_per_distance)
{
    double inverse_sixth = 1 / (squared_distance * squared_distance * squared_distance);
    *force_per_distance = 24 * inverse_sixth * (2 * inverse_sixth - 1) / squared_distance;
    return 4 * inverse_sixth * (inverse_sixth - 1);
}
