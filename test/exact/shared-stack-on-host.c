// Two views of one array on the stack are not taken to be apart.
// RUN: %agree --host-allowed %s
#include <stdio.h>

static void follow(int *to, const int *from, const int *index, int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        to[i] = from[index[i]] + 1;
}

int main(void)
{
    enum { N = 800000, ROOTS = 1000 };
    static int parent[N];
    int level[ROOTS + N];
    for (int i = 0; i < ROOTS + N; i++)
        level[i] = 0;
    for (int i = 0; i < N; i++)
        parent[i] = i + i % 900;
    follow(level + ROOTS, level, parent, N);
    printf("%d %d\n", level[N / 2 + 5000], level[N]);
    return 0;
}
