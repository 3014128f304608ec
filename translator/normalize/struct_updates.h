/* A sum of structs becomes one sum for each member, which the analysis knows. */
#ifndef GPCC_NORMALIZE_STRUCT_UPDATES_H
#define GPCC_NORMALIZE_STRUCT_UPDATES_H

#include "ir/ir.h"

/* Splits 's = (pair){s.x + a, s.y + b};', and 's = add(s, t);' where 'add' returns such a literal. */
void split_struct_updates(Stmt *body, const List *program);

#endif
