/* Where the calls of a program lead, across its files. */
#ifndef GPCC_RESIDENCY_PROGRAM_CALL_GRAPH_H
#define GPCC_RESIDENCY_PROGRAM_CALL_GRAPH_H

#include "ir/walk.h"

typedef struct {
    List units;     /* of Unit */
    List functions; /* of Function: all that they define */
    Map nodes;      /* from those to their Nodes */
    Map targets;    /* from a Function that is called to the List of definitions that it stands for */
} CallGraph;

CallGraph build_call_graph(const List *units);
const Nodes *nodes_in(const CallGraph *graph, const Function *definition);
/* Of Function: the definitions that a call of it may run. It may also run code that no unit shows. */
const List *targets_of(const CallGraph *graph, const Function *callee);
/* Adds, to a list of definitions, those that the code may call, directly or not. */
void add_reached(const CallGraph *graph, const Nodes *code, List *reached);
/* Of Function: the definition, and those. */
List with_callees(const CallGraph *graph, const Function *definition);

#endif
