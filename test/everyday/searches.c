// A search may end by break, return, goto, a flag or its own test, and leaves what the original would.
// RUN: %agree --exact %s
#include <stdio.h>

enum { N = 1500 };
static int keys[N], doubled[N];

static int place_of(const int *list, int n, int key)
{
#pragma gp offload
    for (int i = n - 1; i >= 0; i--)
        if (list[i] == key)
            return i;
    return -1;
}

static void find_pair(int sum)
{
    int i, j = -1;
#pragma gp offload
    for (i = 0; i < N; i += 3)
        for (j = i % 5; j < 20; j++)
            if (keys[i] + keys[j] == sum) {
                printf("at %d\n", i);
                goto done;
            }
done:
    printf("%d %d\n", i, j);
}

static void use_flags(int key)
{
    int i, found = 0, is_small = 1, hits = 0;
#pragma gp offload
    for (i = 0; !found && i < N; i++)
        if (keys[i] == key)
            found = 1;
    printf("%d %d\n", i, found);
#pragma gp offload
    for (i = 0; i < N && is_small; i++)
        is_small = keys[i] != key;
    printf("%d %d\n", i, is_small);
#pragma gp offload
    for (i = 0; i < N && hits < 3; i++)
        if (keys[i] % 400 == key % 400)
            hits++;
    printf("%d %d\n", i, hits);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        keys[i] = i * 7919 % 1511;
    static const int wanted[] = {0, 700, 1203, 9999};
    for (int k = 0; k < 4; k++) {
        printf("%d\n", place_of(keys, N, wanted[k]));
        find_pair(2 * wanted[k]);
        use_flags(wanted[k]);
        int i;
        long sum = 0;
#pragma gp offload
        for (i = 0; i < N; i++) {
            doubled[i] = 2 * keys[i] + k;
            if (keys[i] == wanted[k])
                break;
            sum += keys[i];
        }
        printf("%d %ld %d %d\n", i, sum, doubled[i % N], doubled[(i + 1) % N]);
    }
}
