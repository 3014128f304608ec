// A loop may measure, compare and copy strings.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char words[90][12], copies[90][12];

int main(void)
{
    for (int i = 0; i < 90; i++)
        sprintf(words[i], "w%d", i * i % 700);
    long total = 0;
#pragma gp offload
    for (int i = 0; i < 90; i++) {
        strcpy(copies[i], words[i]);
        total += strlen(words[i]) + 10 * (strcmp(words[i], "w400") < 0) + 100 * !strncmp(words[i], "w1", 2);
        total += 1000 * (memcmp(words[i], words[5], 3) > 0);
    }
    printf("%ld %s\n", total, copies[89]);
}
