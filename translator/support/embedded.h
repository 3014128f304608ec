/* Files that the build turns into strings. */
#ifndef GPCC_SUPPORT_EMBEDDED_H
#define GPCC_SUPPORT_EMBEDDED_H

/* The part of gpcc/runtime.h between its include guards. */
extern const char runtime_declarations[];
/* analysis/supplied_functions.inc, without its comments. */
extern const char supplied_source[];

#endif
