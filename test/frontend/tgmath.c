// A call of <tgmath.h> picks the function that gcc picks, also where one choice depends on another.
// RUN: %lower | FileCheck %s
// RUN: %lower -O2 -D_GNU_SOURCE | FileCheck %s
#include <tgmath.h>

void f(float x, int k, double complex z)
{
    // CHECK: declare root<float> = (call<float> sqrtf (call<float> fabsf x))
    __auto_type root = sqrt(fabs(x));
    // CHECK: (call<float> ldexpf root k)
    ldexp(root, k);
    // CHECK: (call<double> pow (convert<double> x) 2.0<double>)
    pow(x, 2);
    // CHECK: (call<double> cabs z)
    fabs(z);
}
