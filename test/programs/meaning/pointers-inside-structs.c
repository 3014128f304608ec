/* Arrays are reached through struct members and a table of separately allocated rows; the
   pointers are swapped between steps and must still be usable afterwards. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#define ROWS 200
#define COLS 33
struct field { int length; int *values; };
struct model { struct field *old, *fresh; int **rows; int bias; };

static void step(struct model *m)
{
#pragma gp offload
    for (int r = 0; r < m->old->length; r++) {
        int sum = m->bias;
        for (int c = 0; c < COLS; c++)
            sum += m->rows[r][c] * m->old->values[(r + c) % ROWS];
        m->fresh->values[r] = sum % 1009;
    }
}

int main(void)
{
    struct field a = { ROWS, calloc(ROWS, sizeof(int)) }, b = { ROWS, calloc(ROWS, sizeof(int)) };
    struct model m = { &a, &b, malloc(ROWS * sizeof(int *)), 1 };
    for (int r = ROWS - 1; r >= 0; r--) {
        m.rows[r] = malloc(COLS * sizeof(int));
        for (int c = 0; c < COLS; c++)
            m.rows[r][c] = (r * 3 + c) % 17;
        a.values[r] = r % 23;
    }
    for (int t = 0; t < 5; t++) {
        step(&m);
        struct field *swap = m.old;
        m.old = m.fresh;
        m.fresh = swap;
        m.bias += 10;
    }
    long long x = 0, y = 0;
    for (int r = 0; r < ROWS; r++) {
        x += (r + 1LL) * a.values[r];
        y += (r + 1LL) * b.values[r];
        free(m.rows[r]);
    }
    printf("%lld %lld\n", x, y);
    free(m.rows);
    free(a.values);
    free(b.values);
    return 0;
}
