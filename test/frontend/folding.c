// Constants fold as in gcc, except where the machine decides the result.
// RUN: %lower | FileCheck %s
#include <float.h>
#include <math.h>
#include <stddef.h>

struct pair { char tag; double value; };
enum { BELOW = -3 };

void f(long n, double x)
{
    // CHECK: n 9<long>)
    n = sizeof 'a' + offsetof(struct pair, value) + BELOW;
    // CHECK: n 4294967295<long>)
    n = 0u - 1;
    // CHECK: (/<int> 1<int> 0<int>)
    n = 1 / 0;
    // CHECK: x 1.7976931348623157e+308<double>)
    x = DBL_MAX;
    // CHECK: x -inf<double>)
    x = -INFINITY;
    // CHECK: x (/<double> 0.0<double> 0.0<double>)
    x = 0.0 / 0.0;
    // CHECK: (comma<double> (update+<long> postfix in <long> n 1<long>) 1.0<double>)
    x = (n++, 1.0);
}
