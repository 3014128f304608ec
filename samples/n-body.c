/* A cold, round cloud of stars collapses under its own gravity; every star pulls on every other.
   Usage: n-body [STARS [STEPS]] */
#include <math.h>

#include "sample.h"

#define TIME_STEP 0.01
#define SOFTENING 0.01 /* added to squared distances, so that close passes stay finite */

typedef struct {
    double x, y, z;
} Vector;

static double squared_length(Vector v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

static Vector random_point_in_ball(void)
{
    Vector point;
    do {
        point.x = 2 * drand48() - 1;
        point.y = 2 * drand48() - 1;
        point.z = 2 * drand48() - 1;
    } while (squared_length(point) > 1);
    return point;
}

static void accelerate(int n, const Vector *position, Vector *velocity)
{
    double mass = 1.0 / n;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        Vector pull = {0, 0, 0};
        for (int j = 0; j < n; j++) {
            Vector to = {position[j].x - position[i].x, position[j].y - position[i].y,
                         position[j].z - position[i].z};
            double squared = squared_length(to) + SOFTENING;
            double strength = mass / (squared * sqrt(squared));
            pull.x += strength * to.x;
            pull.y += strength * to.y;
            pull.z += strength * to.z;
        }
        velocity[i].x += TIME_STEP * pull.x;
        velocity[i].y += TIME_STEP * pull.y;
        velocity[i].z += TIME_STEP * pull.z;
    }
}

static void move(int n, Vector *position, const Vector *velocity)
{
#pragma gp offload
    for (int i = 0; i < n; i++) {
        position[i].x += TIME_STEP * velocity[i].x;
        position[i].y += TIME_STEP * velocity[i].y;
        position[i].z += TIME_STEP * velocity[i].z;
    }
}

static double root_mean_square(int n, const Vector *vectors)
{
    double sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += squared_length(vectors[i]);
    return sqrt(sum / n);
}

int main(int argc, char **argv)
{
    int n = number_argument(argc, argv, 1, "STARS", 4096, 2, 100000000);
    int steps = number_argument(argc, argv, 2, "STEPS", 100, 1, 100000000);
    Vector *position = allocate(n, sizeof *position);
    Vector *velocity = allocate(n, sizeof *velocity);
    srand48(1);
    for (int i = 0; i < n; i++)
        position[i] = random_point_in_ball();

    double start = seconds();
    for (int step = 1; step <= steps; step++) {
        accelerate(n, position, velocity);
        move(n, position, velocity);
        if (step % 10 == 0 || step == steps) {
            double radius = root_mean_square(n, position);
            double speed = root_mean_square(n, velocity);
            printf("step %4d: radius %.8e, speed %.8e\n", step, radius, speed);
        }
    }
    report_time(start);

    free(position);
    free(velocity);
    return 0;
}
