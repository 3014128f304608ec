/* Units as text that needs no source to be read back. docs/ir.md gives the form. */
#ifndef GPCC_IR_STORED_H
#define GPCC_IR_STORED_H

#include "ir/ir.h"

/* Raise it with any change of the text or of what it means. */
enum {
    IR_VERSION = 1
};

/* Holds the functions in 'roots' and all that they may call; every function if that is NULL. */
const char *write_unit(const Unit *unit, const List *roots);

/* The unit has no text, so nothing can be spliced into it. Its types are shared with those of all other
   units. Returns NULL, and says why, if the text is damaged or of another version. Like the front end,
   it recurses as deep as the trees are. */
Unit *read_unit(const char *text, const char **problem);

#endif
