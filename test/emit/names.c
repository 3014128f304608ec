// Names that C++ or CUDA reserve are respelled, and no name hides another.
// RUN: %round_trip agree %s %t
// RUN: FileCheck %s <%t.cu
#include "Inputs/kernel.h"

struct class { int this, this_, operator; };
struct float3 { float x; };
struct cbrt { int cubed; };
struct size { int size; };
typedef struct { int first; } item;
struct item { double second; };

static int max(int a, int b) { return a - b; }
static int size(struct size size) { return size.size; }
static double norm(double x) { return 2 * x; }
static int item_type(void) { return 4; }

KERNEL(kernel)
{
    // CHECK: int new_ = {{.*}};
    int new = *(int *)memory + 1, new_ = 2, threadIdx = 3, gp = 4, true = 5, __x = 6, größe = 7, sqrt = 8;
    int min = 9, I = 10, M_PI = 11, CUDARTAPI = 12, cudaStreamLegacy = 13, isascii = 14, UCHAR_MAX = 15;
    struct class class = {1, 2, 3};
    struct float3 float3 = {1.5};
    item a = {1};
    struct item b = {2};
    SHOW(new + new_ * threadIdx + gp * true + __x * größe + sqrt * min), SHOW(class.this - class.this_);
    SHOW(I + M_PI + CUDARTAPI + cudaStreamLegacy + isascii + UCHAR_MAX);
    SHOW(max(new, 5)), SHOW(size((struct size){4})), SHOW(norm(float3.x)), SHOW(a.first + b.second);
    SHOW(__builtin_sqrt(2 * sqrt)), SHOW(item_type()), SHOW(__builtin_cbrt((struct cbrt){new}.cubed));
    {
        int outer = new, new = outer + 1;
        struct class { char other; } inner = {9};
        SHOW(new + inner.other);
    }
    SHOW(new);
}
