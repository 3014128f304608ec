// Complex arithmetic gives gcc's very bits, infinities included.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"
#include <complex.h>
#include <math.h>

/* The sign of a NaN is left open. */
#define PART(x) (isnan(x) ? 12345 : (double)(x))
#define SHOW_COMPLEX(value) do { \
        __typeof__(value) shown = (value); \
        printf("%d: %a %a (%d)\n", __LINE__, PART(__real__ shown), PART(__imag__ shown), (int)sizeof shown); \
    } while (0)

static const double complex table[] = {1 + 2 * I, 3, -I, CMPLX(0.5, -0.0), (0.1 + I) * (3 - 0.7 * I) / (2 + I)};
static const float complex far = CMPLX(1, INFINITY) / 3;

KERNEL(kernel)
{
    const double parts[] = {0, -1.1, 3e-310, 7e300, INFINITY};
    for (int i = 0; i < 625; i++) {
        double complex z = CMPLX(parts[i % 5], parts[i / 5 % 5]), w = CMPLX(parts[i / 25 % 5], parts[i / 125]);
        SHOW_COMPLEX(z * w);
        SHOW_COMPLEX(z / w);
        SHOW_COMPLEX((float complex)z / (float complex)w);
    }
    int one = *(int *)memory + 1;
    double complex z = 0.3 * one + 0.7 * I;
    float complex f = 1.1f * one - 2.3f * I;
    double real = z;
    SHOW_COMPLEX(z + f - 2);
    SHOW_COMPLEX(2 * f / 3);
    SHOW_COMPLEX(f * 0.1);
    SHOW_COMPLEX(1 / z - ~z * -conj(f));
    SHOW_COMPLEX(z *= f);
    SHOW_COMPLEX(f /= z);
    SHOW_COMPLEX(f += 1);
    SHOW_COMPLEX(z++);
    SHOW_COMPLEX(one ? z : 1);
    SHOW_COMPLEX(table[0] + table[one] * table[2 * one] + table[3]);
    SHOW_COMPLEX(table[2 * one]);
    SHOW_COMPLEX(table[4 * one]);
    SHOW_COMPLEX(far);
    __imag__ z = 4;
    __real__ z += 1;
    real *= z;
    SHOW_REAL(real), SHOW_REAL(creal(z)), SHOW_REAL(cimagf(f)), SHOW_REAL(cimag(f)), SHOW((int)z);
    SHOW(z == f), SHOW(z != 0), SHOW(!z), SHOW(z && f), SHOW((_Bool)(I * one)), SHOW(z ? 1 : 2), SHOW(1 == z);
}
