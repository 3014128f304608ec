// A maximum by a macro that goes through static temporaries.
// RUN: %agree %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float first, second;
#define LARGER(a, b) (first = (a), second = (b), first > second ? first : second)

int main(void)
{
    float most = 0;
#pragma gp offload
    for (int i = 0; i < 999; i++)
        most = LARGER(most, i * 31 % 577);
    printf("%g\n", most);
}
