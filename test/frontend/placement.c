// A directive finds its statement under an unbraced 'if', after a label, and from a macro.
// RUN: %lower | FileCheck %s
#define OFFLOAD _Pragma("gp offload")

#pragma gp routine
__extension__ int helper(int n);
// CHECK: function helper<int>(n<int>) routine
int helper(int n) { return n; }

void f(int n, int *a)
{
    // CHECK: if n {
    // CHECK-NEXT: @offload out(a[0<int> : n])
    // CHECK: } else {
    if (n)
#pragma gp offload out(a[0:n])
        for (; n; n--) a[n] = 1;
    else
        n++;
    // CHECK: label again
    // CHECK-NEXT: @resident
    // CHECK-NEXT: {
    // CHECK-NEXT: @offload
again:
#pragma gp resident
    OFFLOAD for (; n; n--) { a[n] = 2; }
}
// CHECK: directive at line 16: "#pragma gp offload out(a[0:n])\n {{ *}}" then "for (; n; n--) a[n] = 1;"
// CHECK: directive at line 25: "" then "#pragma gp resident
// CHECK: directive at line 26: {{.*}} then "for (; n; n--) { a[n] = 2; }"
