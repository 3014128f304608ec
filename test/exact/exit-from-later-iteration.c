// Only the first iteration that ends the program reports.
// RUN: %agree --host-allowed --status 0 %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 2000000;
    int *count = malloc(n * sizeof *count);
    for (int i = 0; i < n; i++)
        count[i] = i < 400000 || i % 1000 ? 5 : -1;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        if (count[i] < 0) {
            printf("record %d is damaged\n", i);
            exit(0);
        }
        count[i] *= 2;
    }
    puts("all records are sound");
    return 0;
}
