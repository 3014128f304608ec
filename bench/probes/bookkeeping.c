/* What the runtime spends on each array of each launch, with LIVE_ARRAYS on the device. Tiny loops over one
   array and over nine are timed; the difference is the cost of eight arrays. Prints JSON.
   Usage: bookkeeping [LIVE_ARRAYS [LAUNCHES]] */
#include "../../samples/sample.h"

enum {
    LENGTH = 32,
    EXTRA_ARRAYS = 8
};

/* A prime, so that successive launches visit all the arrays, far apart. */
static const long STRIDE = 7919;

static void increment(unsigned *a)
{
#pragma gp offload
    for (int i = 0; i < LENGTH; i++)
        a[i]++;
}

static void launch_with_one(unsigned **arrays, long live, long launches)
{
    for (long launch = 0; launch < launches; launch++)
        increment(arrays[launch * STRIDE % live]);
}

static void launch_with_nine(unsigned **arrays, long live, long launches)
{
    for (long launch = 0; launch < launches; launch++) {
        unsigned **chosen = &arrays[launch * STRIDE % (live - EXTRA_ARRAYS)];
        unsigned *sum = chosen[0];
        const unsigned *a = chosen[1], *b = chosen[2], *c = chosen[3], *d = chosen[4];
        const unsigned *e = chosen[5], *f = chosen[6], *g = chosen[7], *h = chosen[8];
#pragma gp offload
        for (int i = 0; i < LENGTH; i++)
            sum[i] += a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i];
    }
}

int main(int argc, char **argv)
{
    long live = number_argument(argc, argv, 1, "LIVE_ARRAYS", 10, EXTRA_ARRAYS + 1, 10000000);
    long launches = number_argument(argc, argv, 2, "LAUNCHES", 20000, 1, 100000000);
    unsigned **arrays = allocate(live, sizeof *arrays);
    for (long k = 0; k < live; k++)
        arrays[k] = allocate(LENGTH, sizeof **arrays);

    /* Puts every array and both kernels on the device. */
    for (long k = 0; k < live; k++)
        increment(arrays[k]);
    launch_with_nine(arrays, live, 1);

    double start = seconds();
    launch_with_one(arrays, live, launches);
    double middle = seconds();
    launch_with_nine(arrays, live, launches);
    double end = seconds();

    unsigned checksum = 0;
    for (long k = 0; k < live; k++)
        checksum = 31 * checksum + arrays[k][k % LENGTH];
    double one = (middle - start) / launches, nine = (end - middle) / launches;
    printf("{\"one_array\": %.4e, \"nine_arrays\": %.4e, \"per_array\": %.4e, \"checksum\": %u}\n", one, nine,
           (nine - one) / EXTRA_ARRAYS, checksum);
    return 0;
}
