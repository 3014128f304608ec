// A periodic neighbour that is updated in place is a dependence, not a matter of belief.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: depend on each other through 'a'
// CHECK: write to a second array
void shift(int n, double *a)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        a[i] = a[(i + 1) % n];
}
