// Loops with reduced arrays, scratch arrays or triangular bounds stream through a small device too.
// RUN: env GP_MEMORY_LIMIT=256K %agree --exact %s
#include <stdio.h>

enum {
    SIDE = 401,
    LENGTH = SIDE * SIDE
};

static unsigned from[LENGTH], to[LENGTH], moments[4], whole[8], part[8];

static void show(void)
{
    unsigned hash = 0;
    for (int i = 0; i < LENGTH; i++)
        hash = 31 * hash + to[i];
    for (int k = 0; k < 8; k++)
        printf("%u %u %u %u\n", hash, moments[k % 4], whole[k], part[k]);
}

int main(int argc, char **argv)
{
    const int side = SIDE - 1 + argc;
    for (unsigned i = 0; i < LENGTH; i++)
        from[i] = i * 2654435761u;
#pragma gp offload
    for (int i = 0; i < LENGTH; i++)
        for (int k = 0; k < 4; k++)
            moments[k] += from[i] >> k;
#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        for (int k = 0; k < 8; k++)
            whole[k] = from[i] * k;
        to[i] = whole[from[i] >> 29];
    }
    show();
#pragma gp offload
    for (int i = 0; i < LENGTH; i++) {
        const int k = i / (LENGTH / 7);
        part[k & 7] = from[i] + 1;
        to[i] += 3 * part[k & 7];
    }
    show();
#pragma gp offload
    for (int i = 1; i < side; i++)
        for (int j = 0; j <= i; j++)
            to[i * side + j] += from[(i - 1) * side + j];
    show();
}
