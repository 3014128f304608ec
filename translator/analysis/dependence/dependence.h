/* Whether two accesses to one object can touch the same byte from different threads. */
#ifndef GPCC_ANALYSIS_DEPENDENCE_DEPENDENCE_H
#define GPCC_ANALYSIS_DEPENDENCE_DEPENDENCE_H

#include "analysis/nest.h"

/* From best to worst. */
typedef enum {
    INDEPENDENT,
    INDEPENDENT_IF_ROWS_FIT, /* unless a subscript runs past its row's pitch */
    INDEPENDENT_IF,          /* for some values of the parameters */
    DEPENDS_ON_DATA,         /* no proof either way */
    DEPENDENT,
} Dependence;

typedef struct {
    Dependence dependence;
    const Condition *guard; /* under which they are independent */
    bool needs_distinct_pointers;
} Verdict;

/* The iterations that are compared: they differ at 'level', and agree in the counters of 'same'.
   An access outside the level is made by every thread of it. */
typedef struct {
    const Level *level;
    Sources same;
} Question;

/* Whether the number is the same in both iterations. */
bool is_shared_by_both(Polynomial number, Question question);

Verdict test_dependence(const Access *first, const Access *second, Question question);

/* Whether the address holds a value that is not followed, and that differs between iterations. */
bool is_scattered(const Access *access, const Level *level);

/* An invariant condition under which 'writes' (of Access) have written all that the read reads, earlier
   in the same iteration of the level. */
const Condition *when_covered(const Access *read, const List *writes, const Level *level);
/* One under which they may not have, as isl finds it. With no level, it is asked of the whole nest. */
const Condition *when_exposed(const Access *read, const List *writes, const Level *level);

#endif
