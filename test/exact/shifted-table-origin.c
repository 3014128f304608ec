// A table may be indexed through a pointer that lies before it.
// RUN: %agree --host-allowed %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int first_year = 1900, years = 150, n = 500000;
    double *storage = malloc(years * sizeof *storage), *price = storage - first_year;
    int *year = malloc(n * sizeof *year);
    for (int y = first_year; y < first_year + years; y++)
        price[y] = y - first_year + 1;
    for (int i = 0; i < n; i++)
        year[i] = first_year + i * 7 % years;
    double total = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        total += price[year[i]];
    printf("%.9e\n", total);
    return 0;
}
