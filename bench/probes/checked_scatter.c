/* A scatter through distinct indices, with its run-time check and under 'independent'.
   Prints the seconds and a checksum. Usage: checked_scatter LENGTH STEPS WINDOW IS_CHECKED
   The indices are shuffled within each WINDOW of them. */
#include "../../samples/sample.h"

static void checked(long length, long steps, const int *to, const double *in, double *out)
{
    for (long step = 0; step < steps; step++) {
#pragma gp offload
        for (long i = 0; i < length; i++)
            out[to[i]] = in[i] + step;
    }
}

static void vouched(long length, long steps, const int *to, const double *in, double *out)
{
    for (long step = 0; step < steps; step++) {
#pragma gp offload independent
        for (long i = 0; i < length; i++)
            out[to[i]] = in[i] + step;
    }
}

/* A call through these leaves nothing on the device. */
static void (*volatile scatters[])(long, long, const int *, const double *, double *) = {vouched, checked};

static void shuffle(int *indices, long length, long window)
{
    for (long i = 0; i < length; i++) {
        const long other = i - lrand48() % (i % window + 1);
        indices[i] = (int)i;
        indices[i] = indices[other];
        indices[other] = (int)i;
    }
}

int main(int argc, char **argv)
{
    const long length = number_argument(argc, argv, 1, "LENGTH", 1 << 25, 1, 1 << 28);
    const long steps = number_argument(argc, argv, 2, "STEPS", 200, 1, 1000000);
    const long window = number_argument(argc, argv, 3, "WINDOW", 1024, 1, length);
    const long is_checked = number_argument(argc, argv, 4, "IS_CHECKED", 1, 0, 1);
    int *to = allocate(length, sizeof *to);
    double *in = allocate(length, sizeof *in), *out = allocate(length, sizeof *out);
    shuffle(to, length, window);
    for (long i = 0; i < length; i++)
        in[i] = out[i] = (double)(i % 1000);
    scatters[is_checked](1, 1, allocate(1, sizeof *to), in, allocate(1, sizeof *out)); /* starts the device */

    const double start = seconds();
    scatters[is_checked](length, steps, to, in, out);
    const double elapsed = seconds() - start;

    double checksum = 0;
    for (long i = 0; i < length; i++)
        checksum += out[i] * (double)(i % 101);
    printf("{\"seconds\": %.6f, \"checksum\": %.0f}\n", elapsed, checksum);
    return 0;
}
