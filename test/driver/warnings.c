// Warnings are gcc's own, each once, except the one that says that our pragma is ignored.
// RUN: %gcc -O2 -Wall -Wno-unknown-pragmas -c %s -o %t.o 2> %t.gcc
// RUN: %gpcc -O2 -Wall -c %s -o %t.o 2> %t.gpcc
// RUN: diff %t.gcc %t.gpcc && FileCheck %s < %t.gpcc
#pragma message "only once"
#define HALVE(x) (x = x / 2, x == 1)

int fill(int n, int *a)
{
    int last;
#pragma gp offload
    for (int i = 0; i < n; i++) {
        // CHECK-DAG: :[[@LINE+1]]:13: warning: unused variable
        int unused;
        a[i] = i;
    }
    HALVE(n);
    // CHECK-DAG: :[[@LINE+1]]:12: warning: 'last' is used uninitialized
    return last;
}
