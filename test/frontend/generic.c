// '_Generic' is resolved even where all its choices have one type.
// RUN: %lower | FileCheck %s
typedef long long wide;
int first(int), second(int);

void f(int k, long n, const char *text)
{
    // CHECK: k 2<int>)
    k = _Generic(n, wide: 1, long int: 2, default: 3);
    // CHECK: k 3<int>)
    k = _Generic(k, unsigned: 1, char *: 2, default: 3);
    // CHECK: (call<int> second k)
    _Generic(text, char *: first, const char *: second)(k);
}
