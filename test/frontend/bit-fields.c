// Where clang gives a bit-field another type than gcc does, gcc's is used.
// RUN: %lower | FileCheck %s
void f(void)
{
    struct { unsigned small : 3; unsigned long key : 40; } r;
    // CHECK: (-<int> (convert<int> (update+<unsigned int> postfix
    r.small++ - 9;
    // CHECK: (&<unsigned long> (+<unsigned long> (member<unsigned long> .key r) 1<unsigned long>) 1099511627775<unsigned long>)
    r.key + 1;
    // CHECK: (+<long> (convert<long> (member<unsigned long> .key r)) 1<long>)
    r.key + 1L;
}
