// Of ragged rows that overlap, the later one wins.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

enum { CLIPS = 2000 };

int main(void)
{
    int *track = calloc(CLIPS * 300 + 1000, sizeof *track);
    int **clip = malloc(CLIPS * sizeof *clip), *length = malloc(CLIPS * sizeof *length);
    for (int c = 0, at = 0; c < CLIPS; c++) {
        clip[c] = track + at;
        length[c] = 400 + c % 50;
        at += 150 + c * 7 % 90;
    }
#pragma gp offload
    for (int c = 0; c < CLIPS; c++)
        for (int k = 0; k < length[c]; k++)
            clip[c][k] = c;
    long long sum = 0;
    for (int k = 0; k < CLIPS * 300; k++)
        sum += track[k];
    printf("%lld\n", sum);
    return 0;
}
