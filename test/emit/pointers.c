// Pointers convert and compare as in C.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"
#include <string.h>

struct node { struct node *next; struct other *other; int (*rows)[2]; void (*action)(void); long double unused; };
struct other { struct node node; struct hidden *hidden; struct {} empty; int none[0]; };

KERNEL(kernel)
{
    int *numbers = memory, grid[3][2] = {{1, 2}, {3, 4}, {5, 6}}, *null = 0;
    void *bytes = memory;
    bytes += 8, bytes++, bytes = bytes - 1;
    *(int *)bytes = 12;
    SHOW(numbers[2]), SHOW(2[numbers]), SHOW(bytes - memory), SHOW(bytes > memory), SHOW(bytes == numbers + 2);
    SHOW(!null), SHOW(null == 0), SHOW(null != NULL), SHOW((int)null), SHOW((long)(char *)(short)-1 + *numbers);
    SHOW(*(int *)(*numbers ? NULL : bytes)), SHOW((numbers + 3)[-1]), SHOW(*(numbers + 3 - 1u)), SHOW(*&*numbers);
    struct other o = {{&o.node, &o, grid}};
    SHOW(o.node.next->other->node.rows[2][1]), SHOW(**(grid + 1)), SHOW((*&grid)[1][1]), SHOW(&grid[2] - grid);
    SHOW((char *)o.none - (char *)&o), SHOW((char *)(&grid + 1) - (char *)grid), SHOW(12 / *&numbers[2]);
    memcpy(numbers, grid, sizeof grid), memmove(numbers + 1, numbers, 12), memset(grid, 1, 4);
    SHOW(numbers[3]), SHOW(grid[0][0]), SHOW(*(volatile int *)numbers);
}
