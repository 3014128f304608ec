// An array of variable length is flat, and its extents are fixed where it is declared.
// RUN: %lower | FileCheck %s

// CHECK: function f<void>(m<int>, n<int>, a<double *> restrict)
// CHECK-NEXT: declare a_extent2<long> const = (convert<long> n)
void f(int m, int n, double a[restrict m][n])
{
    // CHECK: (deref<double> (offset+<double *> (offset+<double *> a (*<long> (convert<long> m) a_extent2)) 1<int>))
    a[m][1];
    // CHECK: declare rows<float[][3]> length (*<long> rows_extent1 rows_extent2)
    typedef float Row[n][3];
    Row rows[m];
    // CHECK: (*<long> rows_extent2 12<long>)
    sizeof rows[0];
    // CHECK: (*<long> (*<long> 4<long> (convert<long> m)) (convert<long> n))
    sizeof(int[m][n]);
    // CHECK: declare fixed<int[]> length 4<long>
    const int four = 4;
    int fixed[four];
}
// CHECK: extent a_extent2: level 1 of a, with sized rows
// CHECK: extent rows_extent1: level 0 of rows{{$}}
