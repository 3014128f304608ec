// qsort leaves ties in glibc's order, even under a comparison that contradicts itself, and bsearch finds the
// same one of equal elements.
// RUN: %agree --exact %s
#include <stdio.h>
#include <stdlib.h>

enum { LISTS = 24, ROOM = 70 };
static struct entry { short key; int place; } entries[LISTS][ROOM];
static double samples[LISTS * ROOM];
static int found[LISTS];

static int by_key(const void *left, const void *right)
{
    return ((const struct entry *)left)->key - ((const struct entry *)right)->key;
}

static int roughly(const void *left, const void *right)
{
    return *(const double *)left - *(const double *)right;
}

int main(void)
{
    for (int i = 0; i < LISTS * ROOM; i++) {
        entries[i / ROOM][i % ROOM] = (struct entry){i * i % 11, i};
        samples[i] = i * 37 % 101 / 16.0;
    }
#pragma gp offload
    for (int l = 0; l < LISTS; l++) {
        qsort(entries[l], 3 * l, sizeof(struct entry), by_key);
        const struct entry key = {l % 11}, *match = bsearch(&key, entries[l], 3 * l, sizeof key, by_key);
        found[l] = match ? match->place : -1;
        double own[ROOM];
        for (int k = 0; k < ROOM; k++)
            own[k] = samples[l * ROOM + k];
        qsort(own, ROOM, sizeof *own, roughly);
        for (int k = 0; k < ROOM; k++)
            samples[l * ROOM + k] = own[k];
    }
    for (int i = 0; i < LISTS * ROOM; i++)
        printf("%d %g %d\n", entries[i / ROOM][i % ROOM].place, samples[i], found[i / ROOM]);
}
