// Printed lines come in gcc's order.
// RUN: %agree %s
#include <stdio.h>

int main(void)
{
#pragma gp offload
    for (int n = 1; n <= 30000; n++) {
        int steps = 0;
        for (long x = n; x != 1; steps++)
            x = x % 2 ? 3 * x + 1 : x / 2;
        if (steps > 230)
            printf("%d takes %d steps\n", n, steps);
    }
    return 0;
}
