// A kernel does not know what printf returns.
// RUN: not %gpcc -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: it uses the value that 'printf' returns
#include <stdio.h>

void show(int n, int *widths)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        widths[i] = printf("%d\n", i);
}
