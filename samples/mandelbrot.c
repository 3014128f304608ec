/* Draws the Mandelbrot set as a grey image: much arithmetic on little data, where a GPU is at its best.
   Usage: mandelbrot [SIZE [IMAGE.pgm]] */
#include "sample.h"

#define MAX_STEPS 1000

static void draw(int size, unsigned char *image)
{
#pragma gp offload
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            double real = -2.1 + 2.8 * column / size;
            double imaginary = -1.4 + 2.8 * row / size;
            double x = 0, y = 0;
            int steps = 0;
            while (steps < MAX_STEPS && x * x + y * y <= 4) {
                double next_x = x * x - y * y + real;
                y = 2 * x * y + imaginary;
                x = next_x;
                steps++;
            }
            image[row * size + column] = steps == MAX_STEPS ? 0 : 255 - 2040 / (steps + 8);
        }
}

static void write_image(const char *path, int size, const unsigned char *image)
{
    FILE *file = fopen(path, "wb");
    if (!file || fprintf(file, "P5\n%d %d\n255\n", size, size) < 0 ||
        fwrite(image, size, size, file) != (size_t)size || fclose(file)) {
        perror(path);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    int size = number_argument(argc, argv, 1, "SIZE", 2048, 1, 46000);
    const char *path = argc > 2 ? argv[2] : "mandelbrot.pgm";
    unsigned char *image = allocate(size, size);

    double start = seconds();
    draw(size, image);
    report_time(start);

    long inside = 0;
    unsigned checksum = 0;
    for (int pixel = 0; pixel < size * size; pixel++) {
        inside += image[pixel] == 0;
        checksum = 31 * checksum + image[pixel];
    }
    printf("%d x %d pixels, %ld inside the set, checksum %08x\n", size, size, inside, checksum);
    write_image(path, size, image);
    free(image);
    return 0;
}
