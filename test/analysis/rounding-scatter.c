// A scattered sum that is cut to an integer at each step cannot be regrouped.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: error:
// CHECK: cut to an integer at each step
void add(int n, int *h, const int *bin, const float *w)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        h[bin[i]] += w[i];
}
