// Iterations after the end of a search may divide by zero, follow a wild index, never finish, fail in libm or read
// unmapped memory. The program sees none of that.
// RUN: %agree --host-allowed %s
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>

enum { N = 200, PAGE = 4096 };
static int numbers[N], table[N];

static int steps_to_one(int n)
{
    int steps = 0;
    for (; n != 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        numbers[i] = i <= 100 ? i + 1 : i == 150 ? 0 : i == 160 ? -1000000000 : 1, table[i] = i;
    int i;
#pragma gp offload
    for (i = 0; i < N; i++)
        if (10100 / numbers[i] == 100)
            break;
    printf("%d\n", i);
#pragma gp offload
    for (i = 0; i < N; i++)
        if (table[numbers[i]] == 90)
            break;
    printf("%d\n", i);
#pragma gp offload
    for (i = 0; i < 155 && steps_to_one(numbers[i]) < 115; i++)
        ;
    printf("%d\n", i);
#pragma gp offload
    for (i = 0; i < N; i++)
        if (sqrt(numbers[i]) > 9)
            break;
    printf("%d %d\n", i, errno);

    char *page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page + PAGE, PAGE, PROT_NONE);
    page[PAGE - 2] = 1;
#pragma gp offload
    for (i = 0; i < 1000000; i++)
        if (page[i])
            break;
    printf("%d\n", i);
}
