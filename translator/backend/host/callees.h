/* The text around calls of functions that announce their own accesses, or may.

   A function of another file is known only by its address. Each object lists those of its functions that
   announce, and a caller looks the address up when it runs. So whatever the linker or the loader makes of a
   name, code that does not announce is never entered while data that it can reach is on the device. */
#ifndef GPCC_BACKEND_HOST_CALLEES_H
#define GPCC_BACKEND_HOST_CALLEES_H

#include "backend/host/host_accesses.h"

/* For the calls of one statement. */
typedef struct {
    List calls; /* of Expr, outer ones first */
    Location location;
    List spared;         /* of Variable: none of the calls can reach them */
    bool shields;        /* escapes inside the callees are to spare them too */
    const char *touches; /* to repeat after each call; or NULL */
} CallGlue;

/* Of a call, direct or through a pointer. */
const Function *function_called_by(const Expr *call);
/* Text around a call would end the life of such a compound literal early. */
bool has_addressed_literal(const Nodes *nodes);

CallGlue plan_calls(Scopes *scopes, const Stmt *statement, const List *calls, const char *touches);
/* Statements that resume the scope, or escape. */
const char *before_calls(Scopes *scopes, const CallGlue *around);
void surround_calls(Scopes *scopes, const CallGlue *around);

/* Comes last: lists the functions that announce, for other files and for pointers. */
void list_announcing_functions(Scopes *scopes);

#endif
