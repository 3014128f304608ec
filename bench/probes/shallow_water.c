/* Waves in a basin: a program of ordinary size, 200 lines with three marked loops, whose compilation is
   timed. Its baseline, shallow_water.cu, replaces the three loops and shares the rest. Usage: shallow_water
   [SIZE [STEPS [IMAGE.pgm]]] */
#include <math.h>
#include <string.h>

#include "../../samples/sample.h"
#include "shallow_water.h"

#ifndef __CUDACC__

/* Water speeds up down the slope of its surface. The walls are the first row and column of faces. */
static void accelerate(const Basin *basin)
{
    int n = basin->n;
    const double *surface = basin->surface;
    double *east = basin->east, *north = basin->north;
#pragma gp offload
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            int cell = y * n + x;
            if (x > 0)
                east[cell] = DAMPING * east[cell] - GRAVITY * TIME_STEP * (surface[cell] - surface[cell - 1]);
            if (y > 0)
                north[cell] =
                    DAMPING * north[cell] - GRAVITY * TIME_STEP * (surface[cell] - surface[cell - n]);
        }
}

/* The surface sinks by what flows out through a cell's four faces. */
static void flow(const Basin *basin)
{
    int n = basin->n;
    const double *depth = basin->depth, *east = basin->east, *north = basin->north;
    double *surface = basin->surface;
#pragma gp offload
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            int cell = y * n + x;
            double outflow = -depth[cell] * (east[cell] + north[cell]);
            if (x < n - 1)
                outflow += depth[cell + 1] * east[cell + 1];
            if (y < n - 1)
                outflow += depth[cell + n] * north[cell + n];
            surface[cell] -= TIME_STEP * outflow;
        }
}

static double energy(const Basin *basin)
{
    double sum = 0;
#pragma gp offload
    for (int cell = 0; cell < basin->n * basin->n; cell++) {
        double speed = hypot(basin->east[cell], basin->north[cell]);
        double height = basin->surface[cell];
        sum += 0.5 * (basin->depth[cell] * speed * speed + GRAVITY * height * height);
    }
    return sum;
}

/* Takes some steps and returns the energy after them. */
static double advance(const Basin *basin, int steps)
{
    for (int step = 0; step < steps; step++) {
        accelerate(basin);
        flow(basin);
    }
    return energy(basin);
}

#endif

#define STEPS_PER_REPORT 25
#define GAUGES 4

typedef struct {
    int cell;
    double lowest, highest;
} Gauge;

static double *make_field(int n)
{
    return (double *)allocate((size_t)n * n, sizeof(double));
}

static double bump(double x, double y, double centre_x, double centre_y, double width)
{
    double distance = hypot(x - centre_x, y - centre_y) / width;
    return exp(-distance * distance);
}

/* A sloping floor with a shoal on it, and a heap of water in the deep corner. */
static Basin make_basin(int n)
{
    Basin basin;
    basin.n = n;
    basin.depth = make_field(n);
    basin.surface = make_field(n);
    basin.east = make_field(n);
    basin.north = make_field(n);
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
            double x = (column + 0.5) / n, y = (row + 0.5) / n;
            basin.depth[row * n + column] = 4 - 2 * x - 1.5 * bump(x, y, 0.6, 0.5, 0.1);
            basin.surface[row * n + column] = 0.2 * bump(x, y, 0.2, 0.3, 0.05);
        }
    return basin;
}

static void free_basin(Basin *basin)
{
    free(basin->depth);
    free(basin->surface);
    free(basin->east);
    free(basin->north);
}

static double volume(const Basin *basin)
{
    double sum = 0;
    for (int cell = 0; cell < basin->n * basin->n; cell++)
        sum += basin->surface[cell];
    return sum;
}

/* The gauges stand along the diagonal. */
static void place_gauges(Gauge *gauges, int n)
{
    memset(gauges, 0, GAUGES * sizeof *gauges);
    for (int i = 0; i < GAUGES; i++)
        gauges[i].cell = (i + 1) * n / (GAUGES + 1) * (n + 1);
}

static void read_gauges(Gauge *gauges, const Basin *basin)
{
    for (int i = 0; i < GAUGES; i++) {
        double height = basin->surface[gauges[i].cell];
        gauges[i].lowest = fmin(gauges[i].lowest, height);
        gauges[i].highest = fmax(gauges[i].highest, height);
    }
}

static void print_gauges(const Gauge *gauges)
{
    for (int i = 0; i < GAUGES; i++)
        printf("gauge %d: from %+.5e to %+.5e\n", i, gauges[i].lowest, gauges[i].highest);
}

static double largest_height(const Basin *basin)
{
    double largest = 0;
    for (int cell = 0; cell < basin->n * basin->n; cell++)
        largest = fmax(largest, fabs(basin->surface[cell]));
    return largest;
}

static void write_image(const char *path, const Basin *basin)
{
    FILE *file = fopen(path, "wb");
    if (!file) {
        perror(path);
        exit(1);
    }
    double scale = 127 / largest_height(basin);
    fprintf(file, "P5\n%d %d\n255\n", basin->n, basin->n);
    for (int cell = 0; cell < basin->n * basin->n; cell++)
        fputc(128 + (int)(scale * basin->surface[cell]), file);
    if (ferror(file) || fclose(file)) {
        perror(path);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    int n = number_argument(argc, argv, 1, "SIZE", 256, 8, 46000);
    int steps = number_argument(argc, argv, 2, "STEPS", 200, 1, 100000000);
    Basin basin = make_basin(n);
    Gauge gauges[GAUGES];
    place_gauges(gauges, n);

    double start = seconds();
    for (int done = 0; done < steps;) {
        int batch = steps - done < STEPS_PER_REPORT ? steps - done : STEPS_PER_REPORT;
        double total = advance(&basin, batch);
        done += batch;
        read_gauges(gauges, &basin);
        printf("step %4d: energy %.8e, volume %.8e\n", done, total, volume(&basin));
    }
    report_time(start);

    print_gauges(gauges);
    if (argc > 3)
        write_image(argv[3], &basin);
    free_basin(&basin);
    return 0;
}
