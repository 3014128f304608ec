/* How each file was compiled, for --suggest to read it again. A note lies beside gcc's own for gcov. */
#ifndef GPCC_DRIVER_BUILD_NOTES_H
#define GPCC_DRIVER_BUILD_NOTES_H

#include "driver/compiler_call.h"
#include "driver/options.h"

#define BUILD_NOTE_SUFFIX ".gpno"

typedef struct {
    const char *folder; /* absolute; where the compiler ran */
    Options options;
    CompilerCall call;
} BuildNote;

/* Under --coverage it goes beside the .gcno file, and under --suggest into TMPDIR. Otherwise none is made. */
void write_build_note(const CompilerCall *call, const Options *options);
/* A damaged note, or one of another version, ends the process. */
BuildNote read_build_note(const char *path);

#endif
