/* The size of a block that the program is about to free, whatever its allocator is. */
#include "objects/objects.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

void glibc_free(void *memory) __asm__("__libc_free");
void *glibc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static bool tells_sizes;

/* The program or library that defines it; null in a static link. */
static const void *module_of(Routine routine)
{
    Dl_info found;
    return dladdr((const void *)(uintptr_t)routine, &found) ? found.dli_fbase : NULL;
}

/* malloc_usable_size understands the blocks of the library that defines it. A program's own allocator, a
   wrapper or a minimal preloaded one replaces 'free' and leaves that function as it is. */
static void examine_allocator(void)
{
    Routine release = (Routine)free, resize = (Routine)realloc;
    if (gpcc_behind_hook) {
        release = gpcc_behind_hook(release);
        resize = gpcc_behind_hook(resize);
    }
    const void *module = module_of((Routine)malloc_usable_size);
    if (module && module != module_of(examine_allocator))
        tells_sizes = module_of(release) == module && module_of(resize) == module;
    else
        tells_sizes = release == (Routine)glibc_free && resize == (Routine)glibc_realloc;
}

Extent gpcc_find_block(const void *block)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine_allocator);
    if (tells_sizes)
        return (Extent){EXTENT_OBJECT, range_at(block, malloc_usable_size((void *)block))};
    const Range around = gpcc_find_object((uintptr_t)block);
    return (Extent){EXTENT_MAPPING, {(uintptr_t)block, is_empty(around) ? ADDRESS_LIMIT : around.end}};
}
