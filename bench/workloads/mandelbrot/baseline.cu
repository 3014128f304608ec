/* The Mandelbrot set with a thread per pixel. */
#include "cuda_side.cuh"
#include "workloads.h"

__global__ void draw(int n, double pixel, unsigned char *image)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    double real = -2 + pixel * column, imaginary = -1.5 + pixel * row;
    double x = 0, y = 0;
    int steps = 0;
    while (steps < MANDELBROT_STEPS && x * x + y * y <= 4) {
        double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
        steps++;
    }
    image[row * n + column] = steps % 256;
}

void mandelbrot(int n, unsigned char *host_image)
{
    unsigned char *image = device_array<unsigned char>(n * n);
    dim3 block(16, 16), grid(blocks_for(n, block.x), blocks_for(n, block.y));
    begin_kernels();
    draw<<<grid, block>>>(n, 3.0 / n, image);
    end_kernels();
    download(host_image, image, n * n);
}
