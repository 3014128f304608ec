// A call through a pointer is refused if no function in sight has its type.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
void apply(int n, int *y, float (*unseen)(float))
{
    // CHECK: error: cannot offload this loop: it uses a call through 'unseen', which no function in sight
#pragma gp offload
    for (int i = 0; i < n; i++)
        y[i] = unseen(i);
}
