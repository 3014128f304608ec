/* An array of over 4 GiB, in loops of over 2^32 iterations. Fails on a wrong answer; else prints the seconds.
   Usage: beyond_32_bits [LENGTH] */
#include "../../samples/sample.h"

/* A prime, so that an index cut to 32 bits gives another value. */
#define PERIOD 251

int main(int argc, char **argv)
{
    long n = number_argument(argc, argv, 1, "LENGTH", (1L << 32) + 12345, 1, 1L << 36);
    unsigned char *bytes = allocate(n, 1);
    long sum = 0;

    double start = seconds();
#pragma gp offload
    for (long i = 0; i < n; i++)
        bytes[i] = i % PERIOD;
#pragma gp offload
    for (long i = 0; i < n; i++)
        sum += bytes[i];
    double elapsed = seconds() - start;

    long wanted = 0, wrong = 0;
    for (long i = 0; i < n; i++) {
        wanted += i % PERIOD;
        wrong += bytes[i] != i % PERIOD;
    }
    free(bytes);
    if (wrong || sum != wanted) {
        fprintf(stderr, "%ld bytes are wrong; the sum is %ld and should be %ld\n", wrong, sum, wanted);
        return 1;
    }
    printf("%.6f\n", elapsed);
    return 0;
}
