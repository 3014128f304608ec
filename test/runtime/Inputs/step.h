/* One loop that can take many shapes, shared by its kernel, its task and its sequential version:
   to[row][column] = 3 * from[row][column] + salt. */
enum {
    STEP_CONDITIONAL = 1, /* only some elements are written */
    STEP_GATHERS = 2,     /* 'from' has a computed index */
    STEP_BY_ROWS = 4      /* both arrays are tables of pointers to rows */
};

struct Side {
    long offset, pitch, stride; /* in elements */
};

struct Step {
    long rows, columns, flags, salt;
    long table_size; /* with STEP_GATHERS */
    struct Side to, from;
};

#define STEP_INDEX(side, row, column) ((side).offset + (row) * (side).pitch + (column) * (side).stride)
#define STEP_SOURCE(step, row, column)                                                                       \
    ((step).flags & STEP_GATHERS ? ((row) * 131 + (column) * 17 + (step).salt) % (step).table_size           \
                                 : STEP_INDEX((step).from, row, column))
#define STEP_WRITES(step, value) (!((step).flags & STEP_CONDITIONAL) || (value) % 3 == 1)
