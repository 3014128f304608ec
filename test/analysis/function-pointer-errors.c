// A call through a pointer is refused if no function of the link has its type.
// RUN: not %gpcc -shared -fPIC %s -o %t.so 2>&1 | FileCheck %s
void apply(int n, int *y, float (*unseen)(float))
{
    // CHECK: error: cannot offload this loop: it calls 'unseen'
#pragma gp offload
    for (int i = 0; i < n; i++)
        // CHECK: :[[@LINE+1]]:16: note: no function that 'unseen' could point to
        y[i] = unseen(i);
}
