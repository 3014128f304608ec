// A model's time in 'long double' moves nothing, but an array element in such an expression is fetched.
// RUN: %agree --max-up=160000 --max-down=160000 %s
#include "Inputs/field.h"

double field[N];

int main(void)
{
    long double now = 0;
    for (int step = 0; now < 2.05L; step++) {
        advance(field);
        now += 0.1L;
        if (step == 7)
            now += field[3] / 1000.0L;
    }
    report(field);
    printf("%.18Lg\n", now);
}
