// Packed and over-aligned structs keep their layout, and no access is misaligned.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"
#include <stddef.h>

struct point { double x, y; };
struct __attribute__((packed)) wire {
    char tag;
    double value;
    short samples[3];
    struct point at;
    unsigned low : 7, high : 30;
    float _Complex z;
};
#pragma pack(push, 2)
struct halves { char tag; long value; };
#pragma pack(pop)
struct spaced { char first; _Alignas(32) int second; char third; };
struct tailed { short count; double items[]; };

static void twice(double *value)
{
    *value *= 2;
}

static double sum(struct point p)
{
    return p.x + p.y;
}

KERNEL(kernel)
{
    struct wire *w = memory;
    for (int i = 0; i < 2; i++) {
        w[i].tag = 1, w[i].value = 1.5 + i, w[i].at = (struct point){2, 3}, w[i].low = 100, w[i].high = -1;
        w[i].samples[i] = 7, w[i].samples[2]++, w[i].z = 2, w[i].z *= w[i].z, w[i].z += 1;
        twice(&w[i].value), twice(&w[i].at.y);
        SHOW_REAL(sum(w[i].at) + w[i].value), SHOW_REAL(__real__ w[i].z);
    }
    struct halves *h = (struct halves *)((char *)memory + 130);
    h[1].value = -2, h[1].tag = 3;
    struct tailed *t = (struct tailed *)((char *)memory + 160);
    t->count = 2, t->items[1] = 4;
    for (int i = 0; i < 24; i++)
        SHOW(((long *)memory)[i]);

    struct spaced s[2] = {{1, 2, 3}, {4, 5, 6}};
    struct wire copy = w[1];
    SHOW((char *)&s[1].third - (char *)s), SHOW(s[1].second), SHOW((long)s % 32), SHOW(copy.samples[1]);
}
