/* Two loops that seem to have enough work for a GPU, but end at once. */
#include <stdio.h>

static long steps[4000];

static long descend(long from, int limit)
{
    long count = 0;
    for (int i = 0; i < limit; i++) {
        if (from <= 1)
            return count;
        from = from % 2 ? 3 * from + 1 : from / 2;
        count++;
    }
    return count;
}

int main(void)
{
    long sum = 0;
#pragma gp offload
    for (int i = 0; i < 4000; i++)
        steps[i] = descend(i, 1000000000);
#pragma gp offload
    for (int i = 0; i < 4000; i++)
        sum += descend(steps[i], 1000000000);
    printf("%ld\n", sum);
}
