/* Loops that only write, and only to some elements or members: everything they skip must
   keep the value it had. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#define N 6000
#define SIDE 60
struct cell { int written, kept; };

static void show(const char *name, int *a)
{
    long long sum = 0;
    for (int i = 0; i < N; i++) {
        sum += (i + 1LL) * a[i];
        a[i] = 1000 + (i * 7 + (int)(sum % 13)) % 91;
    }
    printf("%s %lld\n", name, sum);
}

int main(void)
{
    int *a = calloc(N, sizeof *a);
    struct cell *cells = malloc(N * sizeof *cells);
    show("start", a);
#pragma gp offload
    for (int i = 0; i < N / 3; i++)
        a[3 * i + 1] = i;
    show("strided", a);
#pragma gp offload
    for (int i = 0; i < N; i++)
        if (i * i % 7 == 2)
            a[i] = -i;
    show("conditional", a);
#pragma gp offload
    for (int r = 1; r < N / SIDE - 1; r++)
        for (int c = 1; c < SIDE - 1; c++)
            a[r * SIDE + c] = r - c;
    show("interior", a);
#pragma gp offload
    for (int r = 0; r < SIDE; r++)
        for (int c = 0; c <= r; c++)
            a[r * SIDE + c] = r + c;
    show("triangle", a);
    for (int i = 0; i < N; i++)
        cells[i] = (struct cell){ 0, i % 41 };
#pragma gp offload
    for (int i = 0; i < N; i++)
        cells[i].written = i % 13;
    for (int i = 0; i < N; i++)
        a[i] = cells[i].written + 100 * cells[i].kept;
    show("member", a);
    free(a);
    free(cells);
    return 0;
}
