// The host goes through a header that cannot be counted, and the body is still parallel.
// RUN: %agree %s
#include <stdio.h>
#include <string.h>

enum { N = 300 };
static struct grain { double radius, mass; struct grain *next; } pool[N];
static char text[N];

static void weigh(struct grain *first, double density)
{
    struct grain *next;
#pragma gp offload
    for (struct grain *g = first; g; g = next) {
        next = g->next;
        g->mass = density * g->radius * g->radius * g->radius;
    }
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        pool[i] = (struct grain){1 + i % 9, 0, i % 100 == 93 ? NULL : &pool[(i + 7) % N]};
        text[i] = i < N - 9 ? "ACGT"[i * i % 7 % 4] : 0;
    }
    for (int step = 0; step < 3; step++)
        weigh(step == 1 ? NULL : pool + step, 4.25 + step);
    for (int i = 0; i < N; i += 7)
        printf("%g\n", pool[i].mass);

    double x, area = 0;
#pragma gp offload
    for (x = 0; x < 2; x += 0.001)
        area += x * x / (1 + x);
    long strong = 0, points = 0, a;
#pragma gp offload
    for (size_t i = 0; i < strlen(text); i++)
        strong += text[i] == 'G' || text[i] == 'C';
#pragma gp offload
    for (a = 0; a * a <= 2000; a++)
        for (long b = 0; a * a + b * b <= 2000; b++)
            points++;
    printf("%a %.9e %ld %ld %ld\n", x, area, strong, points, a);
}
