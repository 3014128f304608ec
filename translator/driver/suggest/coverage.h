/* The counts that a program built with --coverage leaves behind, as gcov reports them. */
#ifndef GPCC_DRIVER_SUGGEST_COVERAGE_H
#define GPCC_DRIVER_SUGGEST_COVERAGE_H

#include "support/list.h"
#include "support/map.h"

/* A zeroed one holds no counts. */
typedef struct {
    Map counts;  /* from an interned "path:line" or "path:function" to a double */
    Map written; /* from an interned source path to the path of a file of counts about it */
} Coverage;

/* Adds gcov's JSON about the .gcda file at 'path'. */
void add_coverage(Coverage *coverage, const char *report_path, const char *path);
/* Here 'source' is absolute, without links, and interned. */
bool covers(const Coverage *coverage, const char *source);
/* Ends the process if the file has changed since it was compiled, for its lines may have moved. */
void check_age(const Coverage *coverage, const char *source);
/* Negative for a line that has no code. */
double line_count(const Coverage *coverage, const char *source, int line);
double call_count(const Coverage *coverage, const char *source, const char *function);

#endif
