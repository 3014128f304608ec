// A mark goes above a loop that starts its line, also one from a macro, and not into what a marked loop calls.
// RUN: cd %S && %gpcc --suggest %s 2>%t.table | FileCheck %s && FileCheck %s --check-prefix=TABLE <%t.table
#define EACH(i, n) for (int i = 0; i < (n); i++)

static float total(const float *row, int n)
{
    float sum = 0;
    for (int k = 0; k < 4; k++)
        sum += row[k] * n;
    return sum;
}

void sum_rows(float *sums, const float *rows, int n)
{
    EACH(i, n)
        sums[i] = total(rows + 4 * i, n);
}

void clear(float *a, int n)
{
    if (a) for (int i = 0; i < n; i++) a[i] = 0;
}

// CHECK-NOT: {{^}}+#pragma
// CHECK: {{^}}+#pragma gp offload
// CHECK-NEXT: EACH(i, n)
// CHECK-NOT: {{^}}+#pragma
// TABLE: in clear leave: it does not start its line; move it to a line of its own
