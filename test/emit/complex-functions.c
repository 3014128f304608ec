// The functions of <complex.h> agree with the C library's to nearly all digits.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"
#include <complex.h>

#define TRY(name) (w = name(z), f = name##f(z), \
    printf(#name " %.9g %.9g %.3g %.3g\n", creal(w), cimag(w), crealf(f), cimagf(f)))

KERNEL(kernel)
{
    const double parts[] = {-2.5, -0.0, 0.0, 0.4, 1.7};
    for (int i = 0; i < 25; i++) {
        double complex z = CMPLX(parts[i % 5], parts[i / 5]), w;
        float complex f;
        TRY(cabs), TRY(carg), TRY(conj), TRY(cproj), TRY(cexp), TRY(clog), TRY(csqrt);
        TRY(csin), TRY(ccos), TRY(ctan), TRY(csinh), TRY(ccosh), TRY(ctanh);
        TRY(casin), TRY(cacos), TRY(catan), TRY(casinh), TRY(cacosh), TRY(catanh);
        w = cpow(z + 3, 1.5 * I), f = cpowf(z + 3, 1.5f);
        printf("%.9g %.9g %.3g\n", creal(w), cimag(w), crealf(f));
    }
}
