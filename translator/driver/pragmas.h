/* The pragma lines of preprocessed text. */
#ifndef GPCC_DRIVER_PRAGMAS_H
#define GPCC_DRIVER_PRAGMAS_H

#include "driver/compiler_call.h"
#include "driver/options.h"
#include "support/text.h"

bool has_gp_pragma(const Text *text);
/* Whether it has a pragma of ours, or of a language that -fgp-marks names. */
bool has_marks(const Text *text, const Options *options);

/* gcc leaves macros in our pragmas alone. This expands those in the arguments of clauses, and keeps
   every line in its place. 'text' is what 'call' makes of its input. */
Text expand_clause_macros(const Text *text, const CompilerCall *call);

/* A C file with only those pragmas of 'text' that are neither ours nor gcc's, each at its own line.
   Empty if there are none. */
Text foreign_pragmas(const Text *text, const List *flags, const Options *options);

#endif
