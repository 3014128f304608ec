/* Times one run of a workload and prints the time and the checksums as JSON.
   Usage: PROGRAM SIZE STEPS warm|pinned|cold */
#include "harness.h"

#include <string.h>

#include "../../samples/sample.h"

enum {
    MAX_ARRAYS = 16,
    MAX_CHECKS = 16,
    PAGE_BYTES = 4096
};

static struct {
    char *start;
    size_t bytes;
} arrays[MAX_ARRAYS];
static int array_count;

static double checks[MAX_CHECKS];
static int check_count;

static void fail(const char *message)
{
    fprintf(stderr, "harness: %s\n", message);
    exit(1);
}

void *host_array(size_t count, size_t size)
{
    char *start = malloc(count * size);
    if (!start)
        fail("out of memory");
    if (array_count == MAX_ARRAYS)
        fail("too many arrays");
    arrays[array_count].start = start;
    arrays[array_count++].bytes = count * size;
    return start;
}

unsigned scramble(size_t index)
{
    size_t mixed = (index + 1) * 0x9e3779b97f4a7c15u;
    return (mixed ^ mixed >> 29) * 0xd1342543de82ef95u >> 32;
}

/* Each array draws from its own stretch of the sequence. */
static size_t next_stream(void)
{
    return (size_t)array_count << 40;
}

float *random_floats(size_t count)
{
    size_t stream = next_stream();
    float *values = host_array(count, sizeof *values);
#pragma omp parallel for if (WORTH_THREADS(count))
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(scramble(stream + i) >> 8) * 0x1p-24f;
    return values;
}

double *random_doubles(size_t count)
{
    size_t stream = next_stream();
    double *values = host_array(count, sizeof *values);
#pragma omp parallel for if (WORTH_THREADS(count))
    for (size_t i = 0; i < count; i++)
        values[i] = scramble(stream + i) * 0x1p-32;
    return values;
}

void check_value(double value)
{
    if (check_count == MAX_CHECKS)
        fail("too many checks");
    checks[check_count++] = value;
}

/* Squares cannot cancel, and the weights tell one position from another. */
static double weighted_square(double value, size_t position)
{
    return value * value * (1 + (scramble(position) >> 24));
}

void check_floats(const float *values, size_t count)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (WORTH_THREADS(count))
    for (size_t i = 0; i < count; i++)
        sum += weighted_square(values[i], i);
    check_value(sum);
}

void check_doubles(const double *values, size_t count)
{
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) if (WORTH_THREADS(count))
    for (size_t i = 0; i < count; i++)
        sum += weighted_square(values[i], i);
    check_value(sum);
}

void check_bytes(const void *bytes, size_t count)
{
    const unsigned char *values = bytes;
    unsigned long sum = 0;
#pragma omp parallel for reduction(+ : sum) if (WORTH_THREADS(count))
    for (size_t i = 0; i < count; i++)
        sum += values[i] * (1 + ((unsigned)i * 0x9e3779b1u >> 24));
    check_value((double)sum);
}

static void pin_arrays(void)
{
    for (int i = 0; i < array_count; i++) {
        /* Pinning would fault fresh pages in on one thread, which takes far longer. */
        volatile char *start = arrays[i].start;
#pragma omp parallel for
        for (size_t offset = 0; offset < arrays[i].bytes; offset += PAGE_BYTES)
            start[offset] = start[offset];
        pin_array(arrays[i].start, arrays[i].bytes);
    }
}

int main(int argc, char **argv)
{
    const char *mode = argc == 4 ? argv[3] : "";
    if (strcmp(mode, "warm") != 0 && strcmp(mode, "pinned") != 0 && strcmp(mode, "cold") != 0)
        fail("the arguments are SIZE STEPS warm|pinned|cold");
    long size = number_argument(argc, argv, 1, "SIZE", 0, 4, 1L << 30);
    int steps = (int)number_argument(argc, argv, 2, "STEPS", 0, 1, 1000000);

    prepare_workload(size);
    if (strcmp(mode, "cold") != 0)
        warm_up();
    if (!strcmp(mode, "pinned"))
        pin_arrays();

    void (*volatile run)(int) = run_workload; /* no optimiser can see through this call */
    double start = seconds();
    run(steps);
    double elapsed = seconds() - start;

    check_workload();
    printf("{\"seconds\": %.9f, \"checks\": [", elapsed);
    for (int i = 0; i < check_count; i++)
        printf("%s\"%.17g\"", i ? ", " : "", checks[i]); /* quoted, since JSON has no NaN */
    printf("]");
    print_side_figures();
    printf("}\n");
    return 0;
}
