// A directive above the wrong thing is an error, with a note at that thing.
// RUN: not %lower | FileCheck %s --implicit-check-not=error:
void f(int n)
{
    // CHECK: :[[@LINE+2]]:1: error: '#pragma gp offload' must be followed by a 'for' loop
    // CHECK: :[[@LINE+2]]:5: note: this is a 'while' loop
#pragma gp offload
    while (n--) ;
    // CHECK: :[[@LINE+2]]:1: error: this loop is marked twice
#pragma gp offload
#pragma gp offload
    for (; n; n--) ;
    // CHECK: :[[@LINE+1]]:1: error: '#pragma gp resident' must be followed by a loop
#pragma gp resident
    int k = n;
    void inner(void) {
        // CHECK: :[[@LINE+2]]:1: error: cannot follow this directive
        // CHECK: note: it lies in the nested function 'inner'
#pragma gp offload
        for (; n; n--) ;
    }
    // CHECK: :[[@LINE+2]]:1: error: '#pragma gp resident' must
    // CHECK: note: the block ends here
#pragma gp resident
}
// CHECK: :[[@LINE+1]]:1: error: '#pragma gp routine' must be followed by a function
#pragma gp routine
int variable;
