// Of a system header's functions, only the static ones in use get a body.
// RUN: %lower -O2 -D_FORTIFY_SOURCE=2 | FileCheck %s --implicit-check-not='{{^function}}'
#include <byteswap.h>
#include <string.h>

double sqrt(double), cbrt(), mine(double);

// CHECK: {{^}}function __bswap_32
// CHECK: {{^}}function f<
// CHECK: system function memset
// CHECK-NEXT: system function __bswap_32
// CHECK-NEXT: system function sqrt
// CHECK-NEXT: system function cbrt
// CHECK-NOT: system function mine
double f(char *bytes, unsigned n)
{
    memset(bytes, 0, bswap_32(n));
    return sqrt(n) + cbrt(2.0) + mine(1);
}
