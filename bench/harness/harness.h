/* The three parts of a benchmark program and how they meet.

   The harness holds the clock. A workload's setup.c makes its data and sums up its results. A side does the
   work: work.c built by gcc or gpcc, or baseline.cu. Only the side is built by the compiler under test, so
   the results must be back in host memory when the clock stops. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Below this, waking the other threads would show in the time of a whole small process. */
#define WORTH_THREADS(count) ((count) > 1000000)

/* Given by the harness. Arrays come from malloc, with their pages untouched. */
void *host_array(size_t count, size_t size);
float *random_floats(size_t count);   /* in [0, 1), the same in every run */
double *random_doubles(size_t count); /* likewise */
unsigned scramble(size_t index);
void check_value(double value);
void check_floats(const float *values, size_t count);
void check_doubles(const double *values, size_t count);
void check_bytes(const void *bytes, size_t count);

/* Given by each workload's setup.c. Only run_workload is timed. */
void prepare_workload(long size);
void run_workload(int steps);
void check_workload(void);

/* Given by each side. */
void warm_up(void); /* creates the context or the thread team */
void pin_array(void *array, size_t bytes);
void print_side_figures(void); /* further members of the JSON result, each after a comma */

#ifdef __cplusplus
}
#endif

#endif
