/* Functions that gpcc never sees: gcc compiles this file. steps.h declares them. */
#include <pthread.h>
#include <stdlib.h>

static unsigned *remembered;

unsigned opaque_sum(int n, const unsigned *a)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum = 31 * sum + a[i];
    return sum;
}

void opaque_stir(int n, unsigned *a)
{
    for (int i = 0; i < n; i += 3)
        a[i] = 5 * a[i] + 1;
}

void opaque_remember(unsigned *a)
{
    remembered = a;
}

unsigned opaque_poke(int index)
{
    return remembered[index] += 77;
}

void opaque_call_back(void (*step)(int, const unsigned *, unsigned *), int n, unsigned *from, unsigned *to)
{
    from[n / 2] ^= to[0];
    step(n, from, to);
    to[n / 3] += from[1];
}

static void *double_first(void *array)
{
    *(unsigned *)array *= 2;
    return NULL;
}

void opaque_on_thread(unsigned *a)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, double_first, a) || pthread_join(thread, NULL))
        abort();
}

/* The new block is likely to have the old one's address. */
unsigned *opaque_replace(int n, unsigned *old)
{
    unsigned first = old[0];
    free(old);
    unsigned *fresh = malloc(n * sizeof *fresh);
    for (int i = 0; i < n; i++)
        fresh[i] = first + i;
    return fresh;
}
