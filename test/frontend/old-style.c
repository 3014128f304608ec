/* Arguments fit a definition that has no prototype.
   RUN: %lower -std=c89 | FileCheck %s
*/
scale(k, x) char k; float x; { return k * x; }

void f(int n, float x)
{
    /* CHECK: (call<int> scale (convert<char> n) (convert<float> (convert<double> x)))
     */
    scale(n, x);
    /* CHECK: "a call of 'scale', which does not match its definition"
     */
    scale(n);
}
