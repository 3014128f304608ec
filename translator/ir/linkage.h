/* What the translation of one unit is told about the rest of its program. Compiling tells it nothing. */
#ifndef GPCC_IR_LINKAGE_H
#define GPCC_IR_LINKAGE_H

#include "ir/ir.h"
#include "support/map.h"

enum {
    FACT_OFFLOADS = 1,     /* a call of it may run a marked loop */
    FACT_REPEATS = 2,      /* or several */
    FACT_ENTRY = 4,        /* other files, or pointers, call it while data may be on the device */
    FACT_IN_TIME_LOOP = 8, /* and do so from a loop that offloads */
    FACT_SUMMARISED = 16,  /* callers in other files report its accesses for it */
    FACT_ADDRESSED = 32,   /* other files' generated code needs the addresses of the statics that it names */
};

typedef struct {
    List program;             /* of Unit: those whose functions its loops and summaries include */
    Map facts;                /* from a Function that the unit names to an unsigned: its FACT_ bits */
    bool is_linking;          /* so a function that 'program' lacks will not turn up later */
    bool is_marked;           /* the unit has a gp pragma */
    bool sees_all_loops;      /* a function without FACT_OFFLOADS runs no marked loop in its caller's scope */
    bool shares_memory;       /* some file reaches into the memory of other ranks */
    bool has_reading_handler; /* some file has a signal handler that may look at arrays */
} Linkage;

unsigned facts_of(const Linkage *linkage, const Function *function);
void add_facts(Linkage *linkage, const Function *function, unsigned facts);

/* The same linkage, for a unit that has been read again with a changed text. */
Linkage linkage_for_new_text(const Linkage *linkage, const Unit *unit, const Unit *again);

/* All but 'program', as one word for another process that has parsed the same text. */
const char *encode_linkage(const Linkage *linkage, const Unit *unit);
Linkage decode_linkage(const char *word, const Unit *unit);

#endif
