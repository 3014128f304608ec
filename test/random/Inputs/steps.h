/* What the generated residency programs share. Every array has at least n elements, and n is at least 16. */
#include <setjmp.h>

unsigned opaque_sum(int n, const unsigned *a);
void opaque_stir(int n, unsigned *a);
void opaque_remember(unsigned *a);
unsigned opaque_poke(int index);
void opaque_call_back(void (*step)(int, const unsigned *, unsigned *), int n, unsigned *from, unsigned *to);
void opaque_on_thread(unsigned *a);
unsigned *opaque_replace(int n, unsigned *old);

typedef struct {
    unsigned *a, *b, *c;
} Arrays;

static Arrays shared;
static jmp_buf way_out;

static void blend(int n, const unsigned *from, unsigned *to)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        to[i] = 3 * to[i] + from[i];
}

static void overwrite(int n, const unsigned *from, unsigned *to)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        to[i] = from[n - 1 - i] + i;
}

static void smooth(int n, const unsigned *from, unsigned *to)
{
#pragma gp offload
    for (int i = 1; i < n - 1; i++)
        to[i] = from[i - 1] + 3 * from[i] + from[i + 1];
}

static void gather(int n, const unsigned *from, unsigned *to)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        to[i] += from[from[i] % n];
}

static void write_some(int n, const unsigned *from, unsigned *to)
{
#pragma gp offload
    for (int i = 0; i < n; i++)
        if (from[i] & 4)
            to[i] = from[i] + 1;
}

static void smooth_interior(int rows, int columns, const unsigned *from, unsigned *to)
{
#pragma gp offload
    for (int y = 1; y < rows - 1; y++)
        for (int x = 1; x < columns - 1; x++)
            to[y * columns + x] = from[(y - 1) * columns + x] + 3 * from[(y + 1) * columns + x - 1];
}

static unsigned total(int n, const unsigned *a)
{
    unsigned sum = 0;
#pragma gp offload
    for (int i = 0; i < n; i++)
        sum += a[i] * (2 * i + 1);
    return sum;
}

static void step_with_ends(int n, const unsigned *from, unsigned *to)
{
    smooth(n, from, to);
    to[0] = to[n - 2];
    to[n - 1] = to[1];
}

static void (*const step_table[])(int, const unsigned *, unsigned *) = {blend, overwrite, step_with_ends};

static unsigned peek(const unsigned *a, int index)
{
    return a[index];
}

static unsigned sum_by_halves(int n, const unsigned *a)
{
    return n == 1 ? a[0] : 3 * sum_by_halves(n / 2, a) + sum_by_halves(n - n / 2, a + n / 2);
}

static void fill(int n, unsigned *a, unsigned salt)
{
    for (int i = 0; i < n; i++)
        a[i] = scramble(salt + i);
}

static unsigned *filled(int n, unsigned salt)
{
    unsigned *a = malloc(n * sizeof *a);
    fill(n, a, salt);
    return a;
}

static void swap(unsigned **one, unsigned **other)
{
    unsigned *spare = *one;
    *one = *other;
    *other = spare;
}

static int compare(const void *one, const void *other)
{
    unsigned a = *(const unsigned *)one, b = *(const unsigned *)other;
    return (a > b) - (a < b);
}

static void print_and_free(int n, unsigned *a)
{
    print_bytes("array", a, n * sizeof *a);
    free(a);
}

static void print_shared_at_exit(void)
{
    if (shared.a)
        printf("at exit %u %u %u\n", shared.a[1], shared.b[7], shared.c[14]);
}
