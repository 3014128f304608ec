// A kernel reads as its source does: the same names, layout and parentheses, and no needless casts.
// RUN: %round_trip agree %s %t
// RUN: FileCheck %s --strict-whitespace --match-full-lines <%t.cu
#include "Inputs/kernel.h"
#include <math.h>

//      CHECK:struct body {
// CHECK-NEXT:    double position[3];
// CHECK-NEXT:    float mass;
// CHECK-NEXT:};
typedef struct { double position[3]; float mass; } body;

//      CHECK:static __device__ double pull(body *bodies, int n, long i)
// CHECK-NEXT:{
// CHECK-NEXT:    double total = 0.0;
// CHECK-NEXT:    for (int j = 0; j < n; j++) {
// CHECK-NEXT:        double distance = bodies[j].position[0] - bodies->position[i % 3];
// CHECK-NEXT:        if (j == i || (j > 2 && !n))
// CHECK-NEXT:            continue;
// CHECK-NEXT:        total += bodies[j].mass / sqrt(distance * distance + 0.01) * (j + 1);
// CHECK-NEXT:    }
// CHECK-NEXT:    return total;
// CHECK-NEXT:}
static double pull(const body *bodies, int n, long i)
{
    double total = 0;
    for (int j = 0; j < n; j++) {
        double distance = bodies[j].position[0] - bodies->position[i % 3];
        if (j == i || (j > 2 && !n))
            continue;
        total += bodies[j].mass / sqrt(distance * distance + 0.01) * (j + 1);
    }
    return total;
}

KERNEL(kernel)
{
    body *bodies = memory;
    bodies[1].mass = 2;
    SHOW_REAL(pull(bodies, 3, 0));
}
