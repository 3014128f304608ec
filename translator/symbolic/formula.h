/* Polynomials and conditions as isl sets. Parameters stay parameters; other symbols become dimensions. */
#ifndef GPCC_SYMBOLIC_FORMULA_H
#define GPCC_SYMBOLIC_FORMULA_H

#include <isl/aff.h>
#include <isl/set.h>

#include "support/map.h"
#include "symbolic/symbol.h"

typedef struct {
    List parameters, dimensions; /* of char * */
    List facts;                  /* of char *: what the symbols' definitions say */
    List parameter_facts;
    Map is_known;
    int alternatives; /* facts with an 'or' */
    int divisions;    /* facts with a 'floor' */
    bool is_coarse;   /* it has neither, so its divisions and choices are unknown but for bounds */
} Formula;

/* One execution of an access. Two views of a formula have their own versions of the symbols that vary. */
typedef struct {
    Formula *formula;
    char tag;
    int shared_depth;        /* symbols of this depth or less are the same in all views */
    Sources shared_counters; /* and so are these counters */
    bool is_inexact;         /* one of its own symbols may take values that it does not really take */
} View;

const char *term_text(View *view, Polynomial polynomial);
const char *claim_text(View *view, const Condition *condition);
/* Where the claim and the facts hold. NULL if isl gives up. */
isl_set *formula_set(const Formula *formula, const char *claim);
/* What holds of the parameters in any case. */
isl_set *parameter_context(const Formula *formula);
/* Starts the count of isl's effort afresh. Past the limit, every operation gives NULL or an error. */
void begin_question(void);
/* Charges that to the budget of effort. Returns false if isl gave up: a coarse formula may still do. */
bool end_question(void);

/* Back from isl. These take their argument. An answer that isl did not give is 'unknown'. */
const Condition *condition_of_set(SymbolTable *table, isl_set *parameters, const Condition *unknown);
bool polynomial_of_function(SymbolTable *table, isl_pw_aff *function, Polynomial *result);

#endif
