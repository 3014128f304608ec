/* Stands in front of the program's allocator, whichever that is, and feeds the table of allocations.

   The definitions are weak: a program's own malloc wins, and so does libc's in a static link. In a library
   loaded by dlopen they are never called. In all those cases the table is simply not consulted. */
#include "objects/allocations.h"
#include "objects/objects.h"

#include <dlfcn.h>
#include <errno.h>
#include <gpcc/runtime.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

const char gpcc_track_allocations = 0;

/* These run before a sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))
#define HOOK __attribute__((weak, visibility("default"))) EARLY

/* glibc's own allocator, under the names that no one replaces. */
void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void glibc_free(void *memory) __asm__("__libc_free");

EARLY static int glibc_posix_memalign(void **memory, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *allocated = glibc_memalign(alignment, size);
    if (!allocated)
        return ENOMEM;
    *memory = allocated;
    return 0;
}

static struct {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *memory, size_t size);
    void *(*aligned_alloc)(size_t alignment, size_t size);
    int (*posix_memalign)(void **memory, size_t alignment, size_t size);
    void (*free)(void *memory);
} next = {glibc_malloc, glibc_calloc, glibc_realloc, glibc_memalign, glibc_posix_memalign, glibc_free};

EARLY static void find_next(void *function, const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    if (found)
        *(void **)function = found;
}

/* The first allocation comes before a second thread does. What dlsym itself allocates goes to glibc. */
EARLY static inline void find_allocator(void)
{
    static volatile bool has_begun;
    if (has_begun)
        return;
    has_begun = true;
    find_next(&next.malloc, "malloc");
    find_next(&next.calloc, "calloc");
    find_next(&next.realloc, "realloc");
    find_next(&next.aligned_alloc, "aligned_alloc");
    find_next(&next.posix_memalign, "posix_memalign");
    find_next(&next.free, "free");
}

/* A sanitizer's own start-up allocates, before instrumented code can run. */
#if defined(__SANITIZE_ADDRESS__)
#define IS_TRACKING false /* it knows the extents itself */
#elif defined(__SANITIZE_THREAD__)
static bool has_started;
#define IS_TRACKING has_started

__attribute__((constructor(101))) static void start_tracking(void)
{
    has_started = true;
}
#else
#define IS_TRACKING true
#endif

EARLY static void *recorded(void *memory, size_t size)
{
    if (IS_TRACKING && memory)
        gpcc_record_allocation((uintptr_t)memory, size);
    return memory;
}

EARLY static size_t erase(void *memory)
{
    return IS_TRACKING && memory ? gpcc_erase_allocation((uintptr_t)memory) : 0;
}

void ignore_leak(const void *memory) __asm__("__lsan_ignore_object") __attribute__((weak));

/* LeakSanitizer excuses what the dynamic linker allocates, but sees a hook as the caller instead. */
EARLY static void *excused(void *memory, const void *caller)
{
    const uintptr_t linker = ignore_leak && memory ? getauxval(AT_BASE) : 0;
    if (!linker)
        return memory;
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)linker;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(linker + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_LOAD &&
            (uintptr_t)caller - linker - segments[i].p_vaddr < segments[i].p_memsz)
            ignore_leak(memory);
    return memory;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
HOOK void *malloc(size_t size)
{
    find_allocator();
    return excused(recorded(next.malloc(size), size), __builtin_return_address(0));
}

HOOK void *calloc(size_t count, size_t size)
{
    find_allocator();
    return excused(recorded(next.calloc(count, size), count * size), __builtin_return_address(0));
}

HOOK void *realloc(void *memory, size_t size)
{
    find_allocator();
    /* Afterwards another thread may already own the address. */
    size_t old_size = erase(memory);
    void *moved = next.realloc(memory, size);
    if (!moved && size > 0)
        recorded(memory, old_size);
    return excused(recorded(moved, size), __builtin_return_address(0));
}

HOOK void *aligned_alloc(size_t alignment, size_t size)
{
    find_allocator();
    return recorded(next.aligned_alloc(alignment, size), size);
}

HOOK int posix_memalign(void **memory, size_t alignment, size_t size)
{
    find_allocator();
    int status = next.posix_memalign(memory, alignment, size);
    if (status == 0)
        recorded(*memory, size);
    return status;
}

HOOK void free(void *memory)
{
    find_allocator();
    erase(memory);
    next.free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static bool sees_everything;

/* If the hooks see what libc allocates, they stand in front of every caller. */
static void test_hooks(void)
{
    char *(*volatile duplicate)(const char *) = strdup;
    char *probe = duplicate("probe");
    sees_everything = probe && !is_empty(gpcc_look_up_allocation((uintptr_t)probe, false));
    free(probe);
}

Range gpcc_find_allocation(uintptr_t address, bool is_thorough)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!IS_TRACKING)
        return (Range){0};
    pthread_once(&once, test_hooks);
    return sees_everything ? gpcc_look_up_allocation(address, is_thorough) : (Range){0};
}
