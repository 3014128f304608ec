// -Wall still warns of unknown pragmas that are not ours.
// RUN: %gpcc -Wall -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not %gpcc -Wall -Werror -c %s -o %t.o
void fill(int n, int *a)
{
    // CHECK: :[[@LINE+1]]: warning: ignoring '#pragma gq offload'
#pragma gq offload
#pragma gp offload
    for (int i = 0; i < n; i++)
        a[i] = i;
}
