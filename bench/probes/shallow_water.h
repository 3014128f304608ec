/* The basin, as the C program and its CUDA baseline both see it. Cells are one unit wide. */
#ifndef SHALLOW_WATER_H
#define SHALLOW_WATER_H

#define GRAVITY 9.81
#define TIME_STEP 0.05
#define DAMPING 0.9995

typedef struct {
    int n;
    double *depth, *surface;
    double *east, *north; /* speeds through each cell's western and southern face */
} Basin;

#endif
