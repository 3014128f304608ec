// A kernel is named for its function and line. Under -g, and only then, its PTX points into the user's C.
// RUN: %gpcc -g -c %s -o %t.o && strings %t.o | FileCheck %s --check-prefixes=NAME,LINES
// RUN: %gpcc -c %s -o %t.o && strings %t.o | FileCheck %s --check-prefix=NAME --implicit-check-not=.file
void halve(int n, double *a)
{
#pragma gp offload
    // NAME-DAG: .entry halve_line_[[@LINE+1]](
    for (int i = 0; i < n; i++)
        // LINES-DAG: .loc [[FILE:[0-9]+]] [[@LINE+1]] {{[0-9]+}}
        a[i] /= 2;
    // LINES-DAG: .file [[FILE]] "{{.*}}line-tables.c"
}
