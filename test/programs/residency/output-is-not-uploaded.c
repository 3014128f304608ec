/* One loop reads 400,012 bytes from the middle of a large array and overwrites another array whole. */
// RUN: %agree --max-up=420000 --max-down=420000 %s
#include <stdio.h>
#include <stdlib.h>

static void square(int n, const unsigned *in, unsigned *out) {
#pragma gp offload
    for (int i = 0; i < n; i++)
        out[i] = in[i] * in[i];
}

int main(void) {
    int n = 100003;
    unsigned *all = malloc(10 * n * sizeof *all), *out = malloc(n * sizeof *out), sum = 0;
    for (int i = 0; i < 10 * n; i++)
        all[i] = 7u * i + 1;
    square(n, all + 4 * n, out);
    for (int i = 0; i < n; i++)
        sum = 31 * sum + out[i];
    printf("%u\n", sum);
    free(all);
    free(out);
    return 0;
}
