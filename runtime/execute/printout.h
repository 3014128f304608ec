/* What a loop prints. It is held back until the run stands, and then written in the iterations' order. */
#ifndef GPCC_EXECUTE_PRINTOUT_H
#define GPCC_EXECUTE_PRINTOUT_H

#include <stddef.h>

typedef struct Printout Printout;

Printout *gpcc_new_printout(void);
/* 'stream' is as in a record of the log. Any thread may call it, in the order of its own iterations. */
void gpcc_add_text(Printout *printout, long now, long stream, const char *text, size_t size);
/* log.c: adds the records that kernels have printed. */
void gpcc_add_log(Printout *printout, const char *records, size_t size);
void gpcc_clear_printout(Printout *printout);
void gpcc_write_printout(Printout *printout);
void gpcc_free_printout(Printout *printout);

#endif
