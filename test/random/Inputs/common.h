/* The start of every generated program. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether no other case follows in this process, so that this one may end it. */
static int last_case;
/* Whether none came before it either. */
static int only_case;

/* A value that the compiler cannot know. */
static int unknown(int value)
{
    volatile int hidden = value;
    return hidden;
}

static unsigned long scramble(unsigned long value)
{
    value = (value + 1) * 0x9e3779b97f4a7c15ul;
    value = (value ^ value >> 29) * 0xd1342543de82ef95ul;
    return value ^ value >> 32;
}

static void print_bytes(const char *name, const void *start, size_t size)
{
    const unsigned char *bytes = start;
    unsigned long hash = 0;
    for (size_t k = 0; k < size; k++)
        hash = (hash ^ bytes[k]) * 0x100000001b3ul + 1;
    printf("%s %016lx\n", name, hash);
}
