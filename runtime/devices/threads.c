#include "threads.h"

#include "cores.h"

#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* Whole pages on any system. One above a stack keeps it out of the extent of a neighbouring mapping. */
    GUARD_BYTES = 64 << 10,
    /* For the C library's record of the thread, and the runtime's own frames. */
    SPARE_BYTES = 256 << 10,
    /* A core dump that goes through a pipe spells out every untouched page. */
    DUMPED_BYTES = 64 << 20,
    /* Under a limit on memory, stacks take at most one part in so many: the program may need the rest. */
    PARTS_OF_LIMIT = 8
};

static atomic_size_t mapped_bytes;

sigset_t gpcc_block_signals(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, old;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &old);
    return old;
}

void gpcc_restore_signals(const sigset_t *old)
{
    pthread_sigmask(SIG_SETMASK, old, NULL);
}

bool gpcc_start_thread(pthread_t *thread, void *(*run)(void *), void *argument, const stack_t *stack)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    gpcc_allow_all_cores(&attributes);
    if (stack)
        pthread_attr_setstack(&attributes, stack->ss_sp, stack->ss_size);
    const sigset_t old = gpcc_block_signals();
    bool has_started = pthread_create(thread, &attributes, run, argument) == 0;
    gpcc_restore_signals(&old);
    pthread_attr_destroy(&attributes);
    return has_started;
}

static size_t limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : SIZE_MAX;
}

size_t gpcc_own_stack_bytes(void)
{
    static _Thread_local size_t bytes;
    if (bytes > 0)
        return bytes;
    pthread_attr_t attributes;
    if (gettid() != getpid() && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    } else {
        bytes = limit_on(RLIMIT_STACK);
    }
    return bytes;
}

static int add_thread_variables(struct dl_phdr_info *loaded, size_t size, void *bytes)
{
    (void)size;
    for (size_t i = 0; i < loaded->dlpi_phnum; i++)
        if (loaded->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)bytes += loaded->dlpi_phdr[i].p_memsz;
    return 0;
}

static bool is_affordable(size_t size)
{
    size_t wanted = (mapped_bytes + size) * PARTS_OF_LIMIT;
    return wanted <= limit_on(RLIMIT_AS) && wanted <= limit_on(RLIMIT_DATA);
}

bool gpcc_map_stack(size_t bytes, stack_t *stack)
{
    /* The C library takes a thread's variables out of its stack. */
    dl_iterate_phdr(add_thread_variables, &bytes);
    size_t size = (bytes + SPARE_BYTES) / GUARD_BYTES * GUARD_BYTES;
    if (!is_affordable(size))
        return false;
    char *mapping = mmap(NULL, size + 2 * (size_t)GUARD_BYTES, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    *stack = (stack_t){.ss_sp = mapping + GUARD_BYTES, .ss_size = size};
    mapped_bytes += size;
    if (mprotect(stack->ss_sp, size, PROT_READ | PROT_WRITE) != 0) {
        gpcc_unmap_stack(stack);
        return false;
    }
    if (size > DUMPED_BYTES)
        madvise(stack->ss_sp, size - DUMPED_BYTES, MADV_DONTDUMP);
    return true;
}

void gpcc_unmap_stack(const stack_t *stack)
{
    munmap((char *)stack->ss_sp - GUARD_BYTES, stack->ss_size + 2 * (size_t)GUARD_BYTES);
    mapped_bytes -= stack->ss_size;
}
