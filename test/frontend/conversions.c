// Every conversion is a node, and an update says in which type it computes.
// RUN: %lower | FileCheck %s
void f(char c, float x, unsigned char *p)
{
    // CHECK: (assign<float> x (convert<float> (*<double> (convert<double> (convert<int> c)) 0.5<double>)))
    x = c * 0.5;
    // CHECK: (update*<unsigned char> in <float> (deref<unsigned char> p) x)
    *p *= x;
    // CHECK: (update+<char> postfix in <int> c 1<int>)
    c++;
    // CHECK: (update<<<char> in <int> c 1<long>)
    c <<= 1L;
}
