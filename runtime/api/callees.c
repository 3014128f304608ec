/* The table of instrumented functions, which the linker joins from the objects' own. */
#include "gpcc/runtime.h"
#include "support/caller.h"

#include <pthread.h>
#include <stdlib.h>

/* Hidden, so that each shared library has its own, as it has its own runtime. */
extern struct gpcc_callee first_callee[] __asm__("__start_gpcc_callees")
    __attribute__((visibility("hidden")));
extern struct gpcc_callee end_of_callees[] __asm__("__stop_gpcc_callees")
    __attribute__((visibility("hidden")));
extern const char start_of_module[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
extern const char end_of_code[] __asm__("_etext") __attribute__((visibility("hidden")));
__asm__(".hidden __start_gpcc_callees, __stop_gpcc_callees, __ehdr_start, _etext");

/* So that the section is always there. */
static struct gpcc_callee no_callee __attribute__((used, aligned(8), section("gpcc_callees")));

static int compare_callees(const void *left, const void *right)
{
    const struct gpcc_callee *one = left, *other = right;
    return (one->address > other->address) - (one->address < other->address);
}

static void sort_callees(void)
{
    const Caller caller = suspend_caller();
    qsort(first_callee, (size_t)(end_of_callees - first_callee), sizeof *first_callee, compare_callees);
    resume_caller(caller);
}

int gpcc_find_callee(unsigned long address)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sort_callees);
    const struct gpcc_callee *found =
        bsearch(&(struct gpcc_callee){.address = address}, first_callee,
                (size_t)(end_of_callees - first_callee), sizeof *first_callee, compare_callees);
    return found ? (int)found->kind : 0;
}

int gpcc_is_own(unsigned long address)
{
    return (unsigned long)start_of_module <= address && address < (unsigned long)end_of_code;
}
