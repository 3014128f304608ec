/* The rates at which marked loops that hardly compute move malloc memory, in bytes per second. Prints JSON.
   Usage: copy_rates [MEBIBYTES] */
#include "../../samples/sample.h"

static long add_up(long n, const long *values)
{
    long sum = 0;
#pragma gp offload
    for (long i = 0; i < n; i++)
        sum += values[i];
    return sum;
}

static void count(long n, long *values)
{
#pragma gp offload
    for (long i = 0; i < n; i++)
        values[i] = i;
}

static void increment(long n, long *values)
{
#pragma gp offload
    for (long i = 0; i < n; i++)
        values[i]++;
}

/* A call through one of these leaves nothing on the device. */
static long (*volatile upload)(long, const long *) = add_up;
static void (*volatile download)(long, long *) = count;
static void (*volatile exchange)(long, long *) = increment;

int main(int argc, char **argv)
{
    long bytes = number_argument(argc, argv, 1, "MEBIBYTES", 1024, 1, 16384) << 20;
    long n = bytes / (long)sizeof(long);
    long *values = allocate(n, sizeof *values), *fresh = allocate(n, sizeof *fresh);
    for (long i = 0; i < n; i++)
        values[i] = 1;
    exchange(n, values); /* starts the device, and pins the buffers */

    double start = seconds();
    download(n, values);
    double down = seconds();
    exchange(n, values);
    double both = seconds();
    long sum = upload(n, values);
    double up = seconds();
    download(n, fresh);
    double end = seconds();

    if (sum != n * (n + 1) / 2 || upload(n, fresh) != sum - n) {
        fprintf(stderr, "the sums are wrong\n");
        return 1;
    }
    printf(
        "{\"up\": %.4e, \"down\": %.4e, \"down into untouched pages\": %.4e, \"both ways at once\": %.4e}\n",
        bytes / (up - both), bytes / (down - start), bytes / (end - up), 2 * bytes / (both - down));
    return 0;
}
