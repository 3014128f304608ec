/* The function that each workload times. Its folder has it twice, as naive C in work.c and as hand-written
   CUDA in baseline.cu, beside the data in setup.c. The omp pragmas are for the OpenMP side alone: gpcc is not
   given -fopenmp. */
#ifndef WORKLOADS_H
#define WORKLOADS_H

#ifdef __cplusplus
extern "C" {
#endif

#define MANDELBROT_STEPS 1000
#define HEAT_SETTLED 1e-9
#define BODY_TIME_STEP 0.01f
#define BODY_SOFTENING 0.01f
#define HISTOGRAM_BINS 256
#define FADING 0.75
#define LONGEST_LINE 512
#define SIGNAL_LENGTH 512
#define BIN_ROOM 32
#define FORCE_TIME_STEP 1e-3

typedef struct {
    int rows;
    int *row_start, *column;
    double *value;
} SparseMatrix;

typedef struct {
    float x, y, z, mass;
} Body;

typedef struct {
    float x, y, z;
} Velocity;

typedef struct {
    double real, imaginary;
} Sample;

/* Seven points on a cube, in compressed sparse rows. */
SparseMatrix make_laplacian(int side);

void elementwise_product(long n, const unsigned *a, const unsigned *b, unsigned *c);
double dot_product(long n, const double *a, const double *b);
void mandelbrot(int n, unsigned char *image);
double heat_2d(int n, int steps, double *plate); /* returns the last step's largest change */
void heat_3d(int n, int steps, double *cube);
void matrix_product(int n, const float *a, const float *b, float *c);
void triangular_product(int n, const double *traits, double *likeness);
void lu_factorisation(int n, double *a);
void conjugate_gradients(const SparseMatrix *a, int iterations, const double *b, double *x);
double power_iteration(int n, int iterations, const double *a, double *x); /* returns the eigenvalue */
void n_body(int n, int steps, Body *bodies, Velocity *velocities);
void histogram(long n, int passes, const unsigned char *data, unsigned *bins);
void small_steps(int n, int steps, double *rod);
void sparse_product(const SparseMatrix *a, int repeats, const double *x, double *y);
void line_solves(int n, int steps, const double *conductivity, double *heat);
void multigrid(int n, int cycles, double **source, double **field); /* n is a power of two, plus 1 */
void batched_transforms(int signals, int rounds, const Sample *roots, Sample *samples);
/* Bins of width 1 fill a cube. Slot s of bin b is particle b * BIN_ROOM + s. */
void binned_forces(int side, int steps, const int *filled, double (*position)[3]);

#ifdef __cplusplus
}
#endif

#endif
