/* Memory that the process has mapped more than once, so that different addresses name the same bytes. */
#ifndef GPCC_COHERENCE_VIEWS_H
#define GPCC_COHERENCE_VIEWS_H

#include "coherence/footprint.h"

/* Why the original loop must run, written into 'text'; or null if each byte that the footprint touches has
   one address. Comes before gpcc_find_conflict, which marks the pointers that it has tested. */
const char *gpcc_check_views(const Footprint *footprint, char *text, size_t size);
/* The program is about to map or unmap memory. */
void gpcc_forget_views(void);
/* For a thread that ends. */
void gpcc_free_views(void);

#endif
