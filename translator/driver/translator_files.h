/* How gpcc and gpcc-translate talk. The latter is a program of its own because libclang is slow to load.

       gpcc-translate unit RECORDS STEM     translates the one unit in the file RECORDS
       gpcc-translate finish RECORDS STEM   finishes the open loops of all units in it

   The files for record number N, counted from 0, are STEM, N and one of the suffixes below. */
#ifndef GPCC_DRIVER_TRANSLATOR_FILES_H
#define GPCC_DRIVER_TRANSLATOR_FILES_H

#include "driver/link_data.h"

#define HOST_SUFFIX ".i"          /* absent where finishing had nothing to add */
#define CUDA_SUFFIX ".cu"         /* absent where there are no kernels */
#define KERNELS_SUFFIX ".kernels" /* likewise; their names, one on each line */
#define NEEDS_SUFFIX ".needs"     /* the unit's UNIT_... bits, in decimal */

/* Writes the records (of Record) where the command will look for them. 'verb' is "unit" or "finish". */
List translator_command(const char *verb, const List *records);
/* The path of one of the files that the translator writes for a record. */
const char *translated_path(int number, const char *suffix);

#endif
