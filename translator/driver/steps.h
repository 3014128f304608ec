/* The programs of gcc's that gpcc stands in for. Each returns the status for gcc to see. */
#ifndef GPCC_DRIVER_STEPS_H
#define GPCC_DRIVER_STEPS_H

#include "driver/command_line.h"

/* 'command' is gcc's call of cc1, the C compiler proper. */
int run_compile_step(const List *command, const Options *options);
/* 'command' is gcc's call of the assembler. */
int run_assemble_step(const List *command);
/* 'command' is gcc's call of the linker, and holds LINK_MARKER. */
int run_link_step(const List *command, const Options *options);
/* 'gcc_command' checks the syntax of the named C files, if there are any. */
int run_suggest(const CommandLine *line, const List *gcc_command);

#endif
