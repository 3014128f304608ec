// With -g, each statement of a kernel names its line in the source.
// RUN: %round_trip agree %s %t -g
// RUN: FileCheck %s <%t.cu
#include "Inputs/kernel.h"

KERNEL(kernel)
{
    // CHECK: #line [[@LINE+2]] "{{.*}}line-markers.c"
    // CHECK-NEXT: int n =
    int n = *(int *)memory;
    // CHECK: #line [[@LINE+1]]{{$}}
    SHOW(({ n++; n; }) + 1);
}
