/* A population that grows and shrinks with realloc while its latest values come from offloaded loops. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

struct cloud { size_t count; double *size; };

static void resize(struct cloud *c, size_t count)
{
    double *moved = realloc(c->size, count * sizeof *moved);
    if (!moved)
        exit(1);
    for (size_t i = c->count; i < count; i++)
        moved[i] = 1.0 + (i % 21) * 0.1;
    c->size = moved;
    c->count = count;
}

static double condense(struct cloud *c)
{
    double water = 0.0;
#pragma gp offload
    for (size_t i = 0; i < c->count; i++) {
        c->size[i] += 0.05 / c->size[i];
        water += c->size[i] * (i % 43 + 1);
    }
    return water;
}

int main(void)
{
    struct cloud c = {0, NULL};
    double sum = 0;

    resize(&c, 1103);
    for (int step = 1; step <= 36; step++) {
        double water = condense(&c);
        if (step % 12 == 0)
            printf("step %d drops %zu water %.10e\n", step, c.count, water);
        if (step == 30)
            resize(&c, 5003);
        else if (step % 4 == 0)
            resize(&c, (2 * c.count - 500) | 1);
    }
    for (size_t i = 0; i < c.count; i++)
        sum += c.size[i] * (i % 89 + 1);
    printf("sizes %.10e\n", sum);
    free(c.size);
    return 0;
}
