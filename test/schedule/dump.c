// --emit-ir prints the statements, what they touch, and the order that was found.
// RUN: %gpcc --emit-ir %s | FileCheck %s
// CHECK:      schedule of the loop on line 14
// CHECK-NEXT:   statement on line 15
// CHECK-NEXT:     domain [n] -> { [i0] : 0 <= i0 < n }
// CHECK-NEXT:     reads a [n] -> { [i0] -> [1 + i0] }
// CHECK-NEXT:     writes a [n] -> { [i0] -> [i0] }
// CHECK:        kernel of rank 1
// CHECK:        kernel of rank 1
// CHECK-NEXT:     line 15 on threads [n] -> { [i0] -> [i0] : 0 <= i0 < n }
void advance(int n, double *a)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        a[i] = a[i + 1];
}
