/* The translator needs a header's text, but Meson puts only its precompiled form on the include path.
   So gpcc notes the header's folder at the end of that file, where gcc does not read. */
#ifndef GPCC_DRIVER_PRECOMPILED_H
#define GPCC_DRIVER_PRECOMPILED_H

#include "driver/compiler_call.h"

/* The precompiled header that the call writes, or NULL. */
const char *precompiled_output(const CompilerCall *call);
void note_header_folder(const CompilerCall *call);
/* If the file uses a precompiled header, lets call->preprocess find its text, and returns true.
   Where that cannot be done, a file with gp pragmas is an error. */
bool find_precompiled_text(CompilerCall *call);

#endif
