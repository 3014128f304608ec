/* Lets a test write in C what only generated code has. See tools/print_kernel.c. */
#include <gpcc/runtime.h>
#include <stdio.h>

/* 'memory' is 64 KiB of zeros, of which 'bounds' covers the first 100 bytes. 'map' has three spans of
   100 bytes, at the host addresses 1000, 2000 and 3000: they lie one after the other in 'memory'. */
#define KERNEL(name)                                                                                         \
    void name(struct gpcc_status status, void *memory, struct gpcc_bounds bounds, struct gpcc_map map)

/* The value, and the size of its type. */
#define SHOW(...) printf("%d: %ld (%d)\n", __LINE__, (long)(__VA_ARGS__), (int)sizeof(__VA_ARGS__))
#define SHOW_REAL(value) printf("%d: %a (%d)\n", __LINE__, (double)(value), (int)sizeof(value))

long thread_index(int axis);
long thread_count(int axis);
long thread_rank(void);
int block_index(int axis);
int local_index(int axis);
int block_size(int axis);
int block_count(int axis);
void barrier(void);
void *check(void *pointer, struct gpcc_bounds bounds, struct gpcc_status status);
void *find(void *pointer, struct gpcc_map map, long array, struct gpcc_status status);
/* Folds with the test's function 'combine'. */
void reduce(void *record, struct gpcc_status status);
/* These are OP_MINIMUM and OP_MAXIMUM in the type of their first argument. */
double minimum(), maximum();
/* 'op' is one of + * & | ^, or < for the minimum and > for the maximum. */
void atomic(int op, ...);      /* (op, pointer, value) */
double lane_fold(int op, ...); /* (op, value, width) */
