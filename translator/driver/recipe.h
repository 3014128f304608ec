/* How the link gets a file's text back, though the object holds none of it: by running the preprocessor
   again, and comparing a checksum. */
#ifndef GPCC_DRIVER_RECIPE_H
#define GPCC_DRIVER_RECIPE_H

#include "driver/compiler_call.h"
#include "driver/link_data.h"
#include "driver/options.h"

/* Prints the text. */
List preprocess_command(const CompilerCall *call);
/* All that the translator needs. 'text' has the macros in its clauses expanded. */
UnitSource describe_source(const CompilerCall *call, const Options *options, const Text *text);
/* What the object holds: the recipe, and no text. */
UnitSource note_source(const CompilerCall *call, const Options *options, const Text *text);
/* UNIT_IS_FIXED, if the call makes or reads files that must match the object, such as coverage notes. */
uint32_t traits_of_call(const CompilerCall *call);

typedef enum {
    SOURCE_FOUND,
    SOURCE_CHANGED = 2, /* as an exit status, these must differ from that of a failure */
    SOURCE_MISSING,
} SourceState;

/* Follows the note's recipe in the current folder, with the link's options added to the file's own.
   'compiler' is cc1. The recipe that it leaves in 'found' is a whole command. */
SourceState follow_recipe(const UnitSource *note, const char *compiler, const Options *options,
                          UnitSource *found);
/* gcc's flags for compiling the translated text of a source that was found, as the original was compiled. */
List flags_to_compile(const UnitSource *found);

#endif
