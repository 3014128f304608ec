// A divided loop takes its iterations in batches, so the values that pass between its parts need little memory.
// RUN: %agree --exact %s
#include <stdio.h>
#include <stdlib.h>

struct draws { int values[64]; };

static struct draws draw(void)
{
    return (struct draws){{rand() % 1000, [63] = rand() % 1000}};
}

int main(void)
{
    long inside = 0;
    long double sum = 0;
#pragma gp offload
    for (int i = 0; i < 70000; i++) {
        struct draws d = draw();
        double square = d.values[0] * d.values[0] + d.values[63] * d.values[63];
        inside += square < 1e6;
        sum += square / (i + 1);
    }
    printf("%ld %La\n", inside, sum);
}
