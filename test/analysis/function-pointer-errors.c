// A call through a pointer is refused if the host cannot tell where it leads.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
static int twice(int x) { return 2 * x; }
int (*steps[8])(int) = {twice};

void apply(int n, int *y, float (*unseen)(float))
{
    // CHECK: error: cannot offload this loop: the function that 'steps' points to may differ between iterations
#pragma gp offload
    for (int i = 0; i < n; i++)
        // CHECK: :[[@LINE+1]]:16: note: call the functions by name
        y[i] = steps[i % 8](i);
    // CHECK: error: cannot offload this loop: it uses a call through 'unseen', which no function in sight
#pragma gp offload
    for (int i = 0; i < n; i++)
        y[i] = unseen(i);
}
