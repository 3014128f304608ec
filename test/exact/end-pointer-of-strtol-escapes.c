// The end pointer of strtol leads into 'line', and unknown code writes through it.
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    const int n = 4000;
    char *line = malloc(n + 1), *rest;
    for (int i = 0; i < n; i++)
        line[i] = i % 8 == 7 ? ',' : '1' + i % 7;
    line[n] = 0;
    long first = strtol(line, &rest, 10);
    for (int field = 0; field < 3; field++) {
        int commas = 0;
#pragma gp offload
        for (int i = 0; i < n; i++)
            commas += line[i] == ',';
        printf("%ld: %d commas are left\n", first, commas);
        strsep(&rest, ",");
    }
    return 0;
}
