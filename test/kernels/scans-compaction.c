// A count that gives each chosen element its place is a scan, so the elements keep their order.
// RUN: %gpcc -O2 -fgp-sim -fgp-info %s -o %t 2>&1 | FileCheck %s
// RUN: %agree --exact %s
// RUN: env GP_DEVICE=host GP_VERIFY=1 %t
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int column;
    float value;
} Entry;

static size_t keep_odd(int n, const int *values, int *kept)
{
    size_t count = 0;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded as a scan
    for (int i = 0; i < n; i++) {
        if (values[i] % 2 == 0)
            continue;
        kept[count++] = values[i] + i;
    }
    return count;
}

static int compress_rows(int rows, int columns, const int *dense, int *starts, Entry *entries)
{
    int count = 0;
#pragma gp offload
    // CHECK: :[[@LINE+1]]:5: remark: loop offloaded as a scan over 'row'
    for (int row = 0; row < rows; row++) {
        starts[row] = count;
        for (int column = 0; column < columns; column++)
            if (dense[row * columns + column] > 6) {
                entries[count].column = column;
                entries[count].value = dense[row * columns + column];
                count++;
            }
    }
    return count;
}

int main(void)
{
    // The last is long enough for a block to take several rounds.
    static const int sizes[] = {1, 7, 513, 270001};
    for (int k = 0; k < 4; k++) {
        int n = sizes[k], *values = malloc(n * sizeof(int)), *kept = calloc(n, sizeof(int));
        Entry *entries = calloc(n, sizeof *entries);
        for (long i = 0; i < n; i++)
            values[i] = i * i % 11;
        unsigned digest = keep_odd(n, values, kept);
        for (int i = 0; i < n; i++)
            digest = digest * 31 + kept[i];
        digest += compress_rows(n / 7 % 5000, 7, values, kept, entries);
        for (int i = 0; i < n; i++)
            digest = digest * 31 + kept[i] + 3 * entries[i].column + 5 * (int)entries[i].value;
        printf("%u\n", digest);
        free(values);
        free(kept);
        free(entries);
    }
}
