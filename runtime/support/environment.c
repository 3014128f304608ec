#include "support/environment.h"

#include <link.h>
#include <pthread.h>
#include <string.h>

#pragma weak _DYNAMIC /* a static program has none */

static bool tests_exceptions;

static bool imports(const ElfW(Dyn) * entry, const char *prefix)
{
    const char *names = NULL;
    size_t size = 0;
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            names = (const char *)entry->d_un.d_ptr;
        else if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    }
    return names && memmem(names, size, prefix, strlen(prefix));
}

/* The program comes first in the loader's list. */
static void look_at_imports(void)
{
    static const char name[] = "fetestexcept";
    tests_exceptions =
        _DYNAMIC && (imports(_DYNAMIC, name) || (_r_debug.r_map && imports(_r_debug.r_map->l_ld, name)));
}

bool gpcc_program_tests_exceptions(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_at_imports);
    return tests_exceptions;
}

int gpcc_raised_exceptions(void)
{
    fexcept_t flags = 0;
    fegetexceptflag(&flags, FE_ALL_EXCEPT);
    return (int)flags;
}
