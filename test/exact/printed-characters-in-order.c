// Characters that iterations print one by one are not mixed.
// RUN: %agree %s
#include <stdio.h>

int main(void)
{
#pragma gp offload
    for (int y = 0; y < 200; y++) {
        for (int x = 0; x < 78; x++) {
            double re = 0, im = 0;
            int k = 0;
            for (; k < 2000 && re * re + im * im < 4; k++) {
                double t = re * re - im * im + x / 30.0 - 2;
                im = 2 * re * im + y / 100.0 - 1;
                re = t;
            }
            putchar(k == 2000 ? '#' : '.');
        }
        putchar('\n');
    }
    return 0;
}
