/* A minimum or a maximum is recognised as 'if (test) { stores }'. This gives that form to its other spellings
   with branches: a test that skips the stores, '&&' as a statement, or two tests joined by 'else'. */
#ifndef GPCC_NORMALIZE_PLAIN_TESTS_H
#define GPCC_NORMALIZE_PLAIN_TESTS_H

#include "ir/ir.h"

/* The function holds the marked loop, or is called from it. */
void straighten_tests(Function *function, Stmt *marked_loop);

#endif
