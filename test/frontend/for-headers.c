// libclang omits a missing part of a header, yet each part lands in its own place.
// RUN: %lower | FileCheck %s
void f(int n)
{
    // CHECK: for while n {
    for (; n;)
        break;
    // CHECK: for step n {
    for (;; n)
        break;
    // CHECK: for {
    // CHECK-NEXT: evaluate n
    // CHECK-NEXT: } {
    for (n;;)
        break;
}
