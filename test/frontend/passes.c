// --emit-ir prints what each pass makes.
// RUN: %gpcc --emit-ir %s | FileCheck %s
// CHECK: == front end
// CHECK: @offload
// CHECK: == normalize, line [[#LOOP:]]
// CHECK: function half<double>
// CHECK: == trace, line [[#LOOP]]
// CHECK-NEXT: level #1 'i' counts to n
// CHECK: line [[#LOOP+1]]: writes 8 bytes of a at 8*#1
// CHECK: == plan, line [[#LOOP]]
// CHECK: level #1 parallel on x
// CHECK-NEXT: shared a
// CHECK: == lower, line [[#LOOP]]
// CHECK-NEXT: kernel relax_line_[[#LOOP]]<void>
// CHECK: == residency
// CHECK-NEXT: function relax opens a scope
// CHECK: line [[#LOOP]]: offloaded loop
// CHECK-NEXT: line [[#LOOP+2]]: expression
// CHECK-NEXT: writes 8 bytes of a at 24
// CHECK-NEXT: line [[#LOOP+3]]: statement
// CHECK-NEXT: escapes, since it holds inline assembly
static double half(double x) { return x / 2; }

void relax(int n, double *a)
{
    for (int step = 0; step < 9; step++) {
#pragma gp offload
        for (int i = 0; i < n; i++)
            a[i] = half(a[i]);
        a[3] = 1;
        __asm__("");
    }
}
