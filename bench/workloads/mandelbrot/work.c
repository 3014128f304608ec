/* Much arithmetic, unevenly spread, and no input. */
#include "workloads.h"

void mandelbrot(int n, unsigned char *image)
{
    double pixel = 3.0 / n;
#pragma omp parallel for schedule(dynamic)
#pragma gp offload
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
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
}
