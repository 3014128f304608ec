/* What is known about the program's memory: where its objects begin and end, and what can be read. */
#ifndef GPCC_OBJECTS_OBJECTS_H
#define GPCC_OBJECTS_OBJECTS_H

#include "support/ranges.h"

typedef enum {
    EXTENT_NONE,    /* nothing is mapped there */
    EXTENT_OBJECT,  /* one variable or allocation */
    EXTENT_MAPPING, /* may hold other objects too */
    EXTENT_STACK    /* the live part of this thread's stack */
} ExtentKind;

typedef struct {
    ExtentKind kind;
    Range range;
} Extent;

/* The variable or allocation that holds 'address', or an empty range. */
Range gpcc_find_object(uintptr_t address);
/* The same, but quick, and only if it begins there. */
Range gpcc_object_beginning_at(uintptr_t address);
/* All that a pointer may be used to reach, also if it was shifted a little out of its object. */
Extent gpcc_find_extent(uintptr_t pointer);
/* The readable mapping, or the stack, around 'address'. */
Extent gpcc_find_surroundings(uintptr_t address);
/* The block from malloc that starts there. Unless its kind is EXTENT_OBJECT, the range may go far past. */
Extent gpcc_find_block(const void *block);
/* The frames of the program that called the runtime. */
Range gpcc_live_stack(void);
/* Says where those frames begin. */
void gpcc_set_stack_floor(const void *frame);

/* Appends the parts of 'range' that can be read. */
void gpcc_readable_parts(Range range, Ranges *list);
bool gpcc_is_readable(Range range);
/* The list of mappings is kept until this says that the program may have changed it. */
void gpcc_forget_mappings(void);
/* The surroundings of recent addresses are kept longer: until this says that an object may have died. */
void gpcc_forget_extents(void);
void gpcc_free_mappings(void);
/* Under AddressSanitizer, reading between objects is an error. */
bool gpcc_may_read_between_objects(void);

/* The allocation that holds 'address', or an empty range. A quick search may only find one that begins
   there. Null in a program that does not track its allocations. */
__attribute__((weak)) Range gpcc_find_allocation(uintptr_t address, bool is_thorough);
/* What 'free' or 'realloc' hands its work to if it is the runtime's hook; else the function itself. Null in
   the same programs. */
typedef void (*Routine)(void);
__attribute__((weak)) Routine gpcc_behind_hook(Routine routine);
/* The global or static variable that holds 'address', or an empty range. */
Range gpcc_find_variable(uintptr_t address);

#endif
