// GP_TRACE writes valid JSON, with an upload, a kernel and a download that name the loop's line.
// RUN: %gpcc -O2 -fgp-sim %s -o %t
// RUN: env GP_DEVICE=sim GP_TRACE=%t.json %t
// RUN: %python -m json.tool --compact %t.json | FileCheck %s
// CHECK: "traceEvents":[
double values[1000];

int main(void)
{
    // CHECK-SAME: "name":"upload values","cat":"upload","ph":"X",{{[^}]*}}"line":[[@LINE+4]]}
    // CHECK-SAME: "cat":"kernel","ph":"X",{{[^}]*}}"line":[[@LINE+3]]}
    // CHECK-SAME: "name":"download values","cat":"download","ph":"X",
#pragma gp offload
    for (int i = 0; i < 1000; i++)
        values[i] += i;
}
