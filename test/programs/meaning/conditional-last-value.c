/* Scalars assigned only in some iterations end with the value from the last iteration that
   assigned them, or keep their old value when none did. */
// RUN: %agree %s
#include <stdio.h>
#define N 50021
static int a[N], marked[N];

static void search(int wanted)
{
    int where = -1, found = 0, odd_value = -2;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        marked[i] = 0;
        if (a[i] != wanted)
            continue;
        marked[i] = 1;
        where = i;
        found = 1;
        if (i & 1)
            odd_value = (N - i) * 3;
    }
    long long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (i + 1LL) * marked[i];
    printf("wanted %d: found %d where %d odd %d marked %lld\n", wanted, found, where, odd_value, sum);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        a[i] = i * 37 % 1009;
    a[0] = 5000;
    search(12);
    search(777);
    search(5000);
    search(-1);
    return 0;
}
