// GP_VERIFY does not hold it against a search that it looks past the iteration that ends the loop.
// RUN: %gpcc %s -o %t && env GP_VERIFY=1 GP_DEVICE=host %t | FileCheck %s
// CHECK: 27
#include <stdio.h>

static double a[1000] = {[27] = 1}, b[1000];

int main(void)
{
    int i;
#pragma gp offload
    for (i = 0; i < 1000; i++) {
        if (a[i] > 0)
            break;
        b[i] = 2 * a[i];
    }
    printf("%d\n", i);
}
