/* Multiplies two arrays element by element. With one product per element, copying takes all the time;
   raise REPEATS to see where the arithmetic starts to matter and the GPU starts to win.
   Usage: elementwise-product [LENGTH [REPEATS]] */
#include "sample.h"

static void multiply(long n, int repeats, const unsigned *a, const unsigned *b, unsigned *c)
{
#pragma gp offload
    for (long i = 0; i < n; i++) {
        unsigned product = a[i];
        for (int repeat = 0; repeat < repeats; repeat++)
            product *= b[i];
        c[i] = product;
    }
}

int main(int argc, char **argv)
{
    long n = number_argument(argc, argv, 1, "LENGTH", 409600000, 1, 1L << 36);
    int repeats = number_argument(argc, argv, 2, "REPEATS", 1, 1, 1000000);
    unsigned *a = allocate(n, sizeof *a);
    unsigned *b = allocate(n, sizeof *b);
    unsigned *c = allocate(n, sizeof *c);
    for (long i = 0; i < n; i++) {
        a[i] = i + 1;
        b[i] = 2 * i + 3; /* odd, so that its powers never wrap to zero */
    }

    double start = seconds();
    multiply(n, repeats, a, b, c);
    report_time(start);

    unsigned checksum = 0;
    for (long i = 0; i < n; i++)
        checksum = 31 * checksum + c[i];
    printf("last element %u, checksum %08x\n", c[n - 1], checksum);
    free(a);
    free(b);
    free(c);
    return 0;
}
