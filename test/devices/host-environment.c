// Every thread of a task has the caller's floating-point modes, locale and room on the stack, and the caller
// gets their exception flags, and the errno of the last piece that set it.
// RUN: %gcc -O2 -frounding-math %s %runtime -o %t && %t
#include "Inputs/harness.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

enum {
    THREADS = 4,
    STACK_BYTES = 40 << 20
};

static pthread_barrier_t all_there; /* so that no thread runs two pieces */
static void (*iteration)(long);
static volatile double one = 1, zero = 0, tiny = DBL_MIN, results[THREADS];
static locale_t own_locale;

static void run(void **parameters, long begin, long end, long thread, void *result)
{
    pthread_barrier_wait(&all_there);
    iteration(begin);
}

static void run_all(void (*body)(long))
{
    iteration = body;
    const struct gpcc_task task = {.run = run, .count = THREADS};
    MUST(gpcc_host_operations.run_task(&task, &(struct gpcc_call){.work = 1}, NULL, THREADS));
}

static void do_nothing(long i) {}

static void round_and_flush(long i)
{
    results[i] = one / 3 + tiny / 4 / tiny;
}

static void expect_callers_results(void)
{
    run_all(round_and_flush);
    for (int i = 0; i < THREADS; i++)
        EXPECT(results[i] == one / 3 + tiny / 4 / tiny);
}

static void divide_by_zero_once(long i)
{
    if (i == THREADS - 1)
        results[i] = one / zero;
}

static void fail_in_the_middle(long i)
{
    if (i == 1) {
        usleep(20000);
        errno = EDOM;
    } else if (i == 2) {
        errno = ERANGE;
    }
}

static void expect_own_locale(long i)
{
    EXPECT(uselocale(NULL) == own_locale);
}

static long recurse(long depth)
{
    volatile char frame[4000];
    frame[0] = 1;
    return depth > 0 ? recurse(depth - 1) + frame[0] : 0;
}

static void use_the_stack(long i)
{
    results[i] = recurse(STACK_BYTES / 5000);
}

static void *call_with_large_stack(void *unused)
{
    run_all(use_the_stack);
    return unused;
}

int main(void)
{
    pthread_barrier_init(&all_there, NULL, THREADS);
    expect_callers_results();
    fesetround(FE_UPWARD);
    expect_callers_results();
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8000); /* flush to zero */
    expect_callers_results();
#endif
    fesetenv(FE_DFL_ENV);

    run_all(divide_by_zero_once);
    EXPECT(fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
    feclearexcept(FE_ALL_EXCEPT);
    run_all(do_nothing);
    EXPECT(fetestexcept(FE_ALL_EXCEPT) == 0);

    run_all(fail_in_the_middle);
    EXPECT(errno == ERANGE);
    errno = EPIPE;
    run_all(do_nothing);
    EXPECT(errno == EPIPE);

    uselocale(own_locale = newlocale(LC_ALL_MASK, "C", NULL));
    run_all(expect_own_locale);

    pthread_t caller;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    EXPECT(pthread_create(&caller, &attributes, call_with_large_stack, NULL) == 0);
    pthread_join(caller, NULL);
}
