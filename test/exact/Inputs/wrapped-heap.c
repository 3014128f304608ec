/* For -Wl,--wrap=malloc,--wrap=free,--wrap=realloc. Each block follows a header. */
#include <stddef.h>

void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

static const size_t mark = 0x5ca1ab1e0ddba110;

static void *after_header(size_t *header)
{
    header[1] = mark;
    return header + 2;
}

static int has_header(const size_t *block)
{
    return block && block[-1] == mark;
}

void *__wrap_malloc(size_t size)
{
    return after_header(__real_malloc(size + 2 * sizeof mark));
}

void *__wrap_realloc(size_t *block, size_t size)
{
    return has_header(block) ? after_header(__real_realloc(block - 2, size + 2 * sizeof mark))
                             : __real_realloc(block, size);
}

void __wrap_free(size_t *block)
{
    if (has_header(block)) {
        block[-1] = 0;
        block -= 2;
    }
    __real_free(block);
}
