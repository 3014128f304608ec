/* Prints, as JSON, the card's name, how long CUDA takes to start, and how fast pinned memory crosses. */
#include <math.h>

#include "../../samples/sample.h"
#include "cuda_side.cuh"

constexpr size_t BYTES = 256 << 20;
constexpr int TRIES = 5;

static double best_rate(void *to, const void *from)
{
    double best = 0;
    for (int i = 0; i < TRIES; i++) {
        double start = seconds();
        check(cudaMemcpy(to, from, BYTES, cudaMemcpyDefault));
        best = fmax(best, BYTES / (seconds() - start));
    }
    return best;
}

int main()
{
    double start = seconds();
    check(cudaSetDevice(0));
    double start_up = seconds() - start;

    cudaDeviceProp card;
    check(cudaGetDeviceProperties(&card, 0));
    void *host;
    check(cudaMallocHost(&host, BYTES));
    char *device = device_array<char>(BYTES);
    double up = best_rate(device, host);
    double down = best_rate(host, device);
    printf("{\"card\": \"%s\", \"start_up\": %.6f, \"up\": %.0f, \"down\": %.0f}\n", card.name, start_up, up,
           down);
    return 0;
}
