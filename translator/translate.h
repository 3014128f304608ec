/* The translator as the driver sees it: units in, host C and CUDA out. */
#ifndef GPCC_TRANSLATE_H
#define GPCC_TRANSLATE_H

#include "ir/ir.h"

typedef struct {
    bool fallback;       /* -fgp-fallback */
    bool no_residency;   /* -fno-gp-resident */
    bool wraps;          /* -fwrapv */
    bool debug_lines;    /* -g */
    bool dump_ir;        /* --emit-ir: print each stage's IR on stdout */
    bool has_companions; /* other C files share the command line: their functions count as routines */
} TranslateOptions;

typedef struct {
    /* Preprocessed C. It holds the declarations of gpcc/runtime.h and, where there are kernels,
       'static struct gpcc_module gpcc_module;', which the driver goes on to define. */
    const char *host;
    const char *cuda;    /* NULL where there are no kernels */
    List kernel_names;   /* of char *; the kernels are extern "C" */
    bool has_open_loops; /* loops call functions of other files, so finish_unit has work to do */
    bool has_routines;   /* other files' loops may call functions of this one */
} Translation;

/* Returns false after reporting errors. */
bool translate_unit(Unit *unit, const TranslateOptions *options, Translation *translation);

/* At link time, for a unit that has open loops: their launch functions and kernels, as a file of
   their own. 'program' (of Unit) holds every unit of the link with open loops or routines. */
bool finish_unit(Unit *unit, const List *program, const TranslateOptions *options, Translation *translation);

#endif
