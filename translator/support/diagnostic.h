/* Messages in gcc's format: file:line:column, then the source line and a caret. */
#ifndef GPCC_SUPPORT_DIAGNOSTIC_H
#define GPCC_SUPPORT_DIAGNOSTIC_H

#include <stdbool.h>

#include "support/text.h"

/* A place in the user's source. A zeroed Location means none: the message starts with "gpcc:". */
typedef struct {
    const char *file;
    int line;
    int column;        /* in the preprocessed line; messages translate it to the user's column */
    const char *token; /* where that is in the preprocessed text, or NULL if 'column' is the user's */
} Location;

typedef struct {
    bool remarks;       /* -fgp-info */
    bool colour;        /* on a terminal, or -fdiagnostics-color */
    bool hide_caret;    /* -fno-diagnostics-show-caret */
    bool hide_warnings; /* -w */
    bool hide_errors;   /* they still count */
} DiagnosticOptions;

void configure_diagnostics(DiagnosticOptions wanted);
/* Hides warnings and remarks, about work that is done a second time. Returns the earlier setting. */
bool mute_advice(bool mutes);

void error(Location location, const char *pattern, ...) PRINTF_LIKE(2);
void warning(Location location, const char *pattern, ...) PRINTF_LIKE(2);
/* A choice we made. Printed only under -fgp-info, on one line. */
void remark(Location location, const char *pattern, ...) PRINTF_LIKE(2);
/* Belongs to the message before it, and is hidden when that one is. */
void note(Location location, const char *pattern, ...) PRINTF_LIKE(2);
/* A broken invariant: our bug, not the user's. Ends the process with gcc's status for that, 4. */
_Noreturn void internal_error(Location location, const char *pattern, ...) PRINTF_LIKE(2);

int error_count(void);

/* Keeps messages back, while it is open whether the work that they are about will stand. Holds may nest, and
   each ends with one of the two calls after it. */
typedef struct {
    size_t length;
    int errors;
} Hold;

Hold hold_messages(void);
void release_messages(void);
void drop_messages(Hold hold);

#endif
