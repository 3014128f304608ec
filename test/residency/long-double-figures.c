// Arithmetic in 'long double' moves only the elements that it reads or assigns.
// RUN: %agree --max-up=81000 --max-down=81000 %s
#include "Inputs/field.h"

#include <math.h>

struct {
    int length;
    long double history[STEPS];
} setup = {N};
long double total;
double field[N];

int main(void)
{
    double millions = 0;
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        millions = (double)(setup.length * step) / 1e6L;
        total += sqrtl(field[step]);
        setup.history[step] = total++;
        field[5] *= 0.5L;
        total && (field[6] = millions);
        for (int i = 0; i < 3; i++)
            total -= field[i] / 7.0L;
    }
    report(field);
    printf("%g %Lg %Lg\n", millions, total, setup.history[7]);
}
