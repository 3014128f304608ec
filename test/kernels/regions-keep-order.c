// Loops are not fused, or not run so, where the second would see the wrong values.
// RUN: %agree --exact %s
#include <stdio.h>

enum {
    N = 1000
};

static int a[N + 1], b[N + 1], grid[30][40], other[30][40];

static void show(const char *name)
{
    long sum = 0;
    for (int i = 0; i <= N; i++)
        sum += (a[i] + 3L * b[i] + other[i % 30][i % 40]) * (i % 17 + 1);
    printf("%s %ld\n", name, sum);
}

static void neighbours(void)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] = i * i % 13;
#pragma gp offload
    for (int i = 0; i < N; i++)
        b[i] = a[i + 1];
}

static void neighbours_in_row(void)
{
#pragma gp offload
    for (int i = 0; i < 30; i++)
        for (int j = 0; j < 39; j++)
            grid[i][j] = i + j * j;
#pragma gp offload
    for (int i = 0; i < 30; i++)
        for (int j = 0; j < 39; j++)
            other[i][j] = grid[i][j + 1];
}

static void last_value(void)
{
    int last = 0;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        last = a[i] + i;
        b[i] += last;
    }
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] = last;
}

static void last_element(int *cell)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        *cell = b[i];
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] = *cell + i;
}

static void views(int n, int m, int *first, const int *second, int *third)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        first[i] += i;
#pragma gp offload
    for (int i = 0; i < m; i++)
        third[i] = second[i] + first[i];
}

static void host_reads_between(void)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] += 2;
    int seen = a[5];
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] += 3;
    b[0] = seen;
}

static int meddle(void)
{
    return ++a[7];
}

static int total(void)
{
    int sum = 0;
#pragma gp offload
    for (int i = 0; i < N; i++)
        sum += a[i];
    return sum;
}

static void call_between(void)
{
#pragma gp offload
    for (int i = 0; i < N; i++)
        a[i] %= 7;
    b[1] = (meddle(), total());
}

static void sum_goes_on(void)
{
    int sum = 1;
#pragma gp offload
    for (int i = 0; i < N; i++)
        sum += a[i];
#pragma gp offload
    for (int i = 0; i < N; i++)
        sum += b[i] % 5;
    b[2] = sum;
}

int main(void)
{
    int cell = 0;
    neighbours(), show("neighbours");
    neighbours_in_row(), show("row");
    last_value(), show("last value");
    last_element(&cell), show("last element");
    views(N, N, a, a + 1, b), show("shifted");
    views(N, N - 9, a, a, b), show("shorter");
    host_reads_between(), show("host");
    call_between(), show("call");
    sum_goes_on(), show("sum");
}
