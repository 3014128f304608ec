/* Declining is an ordinary result, and has a reason. */
#ifndef GPCC_SUPPORT_REFUSAL_H
#define GPCC_SUPPORT_REFUSAL_H

#include "support/diagnostic.h"

typedef struct {
    Location location;
    const char *text;
} Remark;

/* Why a statement cannot be offloaded, or summarised. */
typedef struct {
    const char *reason; /* NULL if there is none */
    List notes;         /* of Remark */
    Location blamed;    /* in the loop's own text: the store or the call that it is about, if there is one */
    bool is_sequential; /* a GPU could do it, but not in parallel */
} Refusal;

/* The first reason stands. Returns whether this is it, so that its notes can follow. */
bool refuse(Refusal *refusal, const char *pattern, ...) PRINTF_LIKE(2);
void add_note(Refusal *refusal, Location location, const char *pattern, ...) PRINTF_LIKE(3);

#endif
