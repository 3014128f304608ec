// A recurrence through a packed triangle runs in order.
// RUN: %agree --host-allowed %s
#include <math.h>
#include <stdio.h>
#define L 80
#define AT(l, m) ((l) * ((l) + 1) / 2 + (m))
static double p[AT(L, 0)];

int main(void)
{
    double x = 0.3, y = sqrt(1 - x * x);
    p[0] = 1;
    for (int m = 1; m < L; m++) {
        p[AT(m, m)] = sqrt(1 + 0.5 / m) * y * p[AT(m - 1, m - 1)];
        p[AT(m, m - 1)] = sqrt(2 * m + 1.0) * x * p[AT(m - 1, m - 1)];
    }
#pragma gp offload
    for (int l = 2; l < L; l++)
        for (int m = 0; m <= l - 2; m++) {
            double up = sqrt((4.0 * l * l - 1) / (l * l - m * m));
            double down = sqrt(((l - 1.0) * (l - 1) - m * m) / (4.0 * (l - 1) * (l - 1) - 1));
            p[AT(l, m)] = up * (x * p[AT(l - 1, m)] - down * p[AT(l - 2, m)]);
        }
    double power = 0;
    for (int i = 0; i < AT(L, 0); i++)
        power += p[i] * p[i];
    printf("%.9e\n", power);
    return 0;
}
