/* Decides, at link time, which files of a program must be translated again, and what they are told. */
#ifndef GPCC_RESIDENCY_PROGRAM_PARTS_H
#define GPCC_RESIDENCY_PROGRAM_PARTS_H

#include "ir/linkage.h"
#include "residency/program/call_graph.h"

typedef struct {
    Unit *unit;
    bool is_marked, has_open_loops;
    bool offers_addresses; /* its object has a function for the address of each static */
    bool may_change;       /* the link can put a new object in the place of its own */
    bool keeps_data;       /* it takes part in keeping data on the device */

    Linkage linkage;
    const char *reason; /* why it must change, as in "its loops call other files"; NULL if it need not */
} Part;

typedef struct {
    List parts;            /* of Part */
    bool has_unseen_loops; /* the link has marked files whose source is absent */
    bool is_library;       /* another module may replace the functions that it exports */

    CallGraph graph;
    Map part_of; /* from Unit */
} Program;

/* For a unit whose object cannot give the addresses of its statics: other files cannot include the
   functions that need them. */
void hide_unaddressable_functions(Unit *unit);
/* Sets each part's 'linkage' and 'reason'. */
void plan_program(Program *program);

/* For the files of this folder. */

Part *part_of(const Program *program, const Function *function);
/* Keeps the first reason. */
void must_change(Part *part, const char *reason);
/* The part's generated code includes this function of another, and all that it calls. */
void include_function(Program *program, Part *part, const Function *function);

#endif
