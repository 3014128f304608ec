// A real operand beside a complex one stays real.
// RUN: %lower | FileCheck %s
void f(float _Complex z, int k)
{
    // CHECK: (*<float _Complex> z (convert<float> k))
    z * k;
    // CHECK: (update*<float _Complex> in <double _Complex> z 2.0<double>)
    z *= 2.0;
}
