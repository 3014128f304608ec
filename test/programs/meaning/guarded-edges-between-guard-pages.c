/* The arrays fill their pages exactly and have inaccessible pages on both sides; conditions
   keep every access inside, so touching one element more faults. */
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int *fenced(size_t page, size_t pages)
{
    char *p = mmap(NULL, (pages + 2) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (p == MAP_FAILED || mprotect(p + page, pages * page, PROT_READ | PROT_WRITE))
        exit(1);
    return (int *)(p + page);
}

static void smooth(int *out, const int *in, int n)
{
#pragma gp offload
    for (int i = 0; i < n; i++) {
        int left = i > 0 ? in[i - 1] : 0;
        int right = 0;
        if (i + 1 < n)
            right = in[i + 1];
        out[i] = left + 2 * in[i] + right + (i >= 2 && in[i - 2] > 40);
    }
}

static void padded_range(int *out, const int *in, int n)
{
#pragma gp offload
    for (int i = -100; i < n + 100; i++) {
        if (i < 0 || i >= n)
            continue;
        out[i] += in[n - 1 - i];
    }
}

int main(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int n = 65536 / sizeof(int);
    int *in = fenced(page, 65536 / page), *out = fenced(page, 65536 / page);
    for (int i = 0; i < n; i++)
        in[i] = i * 29 % 83;
    smooth(out, in, n);
    padded_range(out, in, n);
    long long sum = 0;
    for (int i = 0; i < n; i++)
        sum += (i + 1LL) * out[i];
    printf("%lld\nedges %d %d\n", sum, out[0], out[n - 1]);
    return 0;
}
