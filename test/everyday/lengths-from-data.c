// Work space whose length depends on data gets a guessed room. If that is too little, the original loop runs.
// RUN: %agree --exact %s
// RUN: %agree --exact --host-allowed %s -- long
#include <stdio.h>
#include <stdlib.h>

enum {
    LISTS = 60
};
static int start[LISTS + 1], place[LISTS], keys[9000];
static long medians[LISTS];

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int main(int argc, char **argv)
{
    for (int l = 0; l < LISTS; l++) {
        start[l + 1] = start[l] + (argc > 1 && l == 40 ? 5000 : 3 + l % 13);
        place[l] = l * 7 % LISTS;
    }
    for (int k = 0; k < start[LISTS]; k++)
        keys[k] = k * 37 % 101;
#pragma gp offload
    for (int l = 0; l < LISTS; l++) {
        const int length = start[l + 1] - start[l];
        int copy[length];
        for (int k = 0; k < length; k++)
            copy[k] = keys[start[l] + k];
        qsort(copy, length, sizeof *copy, ascending);
        medians[l] += copy[length / 2];
    }
#pragma gp offload
    for (int l = 0; l < LISTS; l++) {
        const int length = start[l + 1] - start[l];
        long *sums = calloc(length + 1, sizeof *sums);
        for (int k = 0; k < length; k++)
            sums[k + 1] += sums[k] + keys[start[l] + k];
        medians[place[l]] = 3 * medians[place[l]] + sums[length / 2];
        free(sums);
    }
    for (int l = 0; l < LISTS; l++)
        printf("%ld\n", medians[l]);
}
