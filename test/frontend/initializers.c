// Designators and omitted braces are resolved.
// RUN: %lower | FileCheck %s
struct cell { int id; union { float weight; char mark; }; int : 3; short rows[2][2]; char name[3]; };

void f(void)
{
    // CHECK: (aggregate<cell> 1<int> (aggregate<struct> .weight 2.0<float>) (aggregate<short[2][2]> (aggregate<short[2]> 3<short> 4<short>) (aggregate<short[2]> 5<short>)))
    struct cell flat = {1, 2, 3, 4, 5};
    // CHECK: (aggregate<cell> _ (aggregate<struct> .mark 7<char>) (aggregate<short[2][2]> _ (aggregate<short[2]> _ 8<short>)) "a\000\000")
    struct cell named = {.mark = 7, .rows[1][1] = 8, "a"};
    // CHECK: (aggregate<int[5]> _ 9<int> 6<int> 9<int> 2<int>)
    int range[] = {[1 ... 3] = 9, 2, [2] = 6};
    // CHECK: (aggregate<cell[2]> flat named)
    struct cell whole[] = {flat, named};
}
