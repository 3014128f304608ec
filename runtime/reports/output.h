/* The forms of the reports. All of this is called under the profile's lock. */
#ifndef GPCC_REPORTS_OUTPUT_H
#define GPCC_REPORTS_OUTPUT_H

#include "reports/profile.h"

#include <stdio.h>

/* table.c */
void gpcc_print_table(const Profile *profile);

/* json.c */
void gpcc_write_profile(const Profile *profile, bool is_forked_child);
/* Each rank and each forked child gets a name of its own. Warns and returns null on failure. */
FILE *gpcc_open_report(const char *path, bool is_forked_child);
void gpcc_close_report(FILE *file, const char *path);
void gpcc_write_string(FILE *file, const char *text);
/* With a decimal point in any locale. */
void gpcc_write_real(FILE *file, double value);

/* trace.c */
typedef enum {
    EVENT_START,
    EVENT_TASKS,
    EVENT_KERNEL,
    EVENT_UPLOAD,
    EVENT_DOWNLOAD
} EventKind;

typedef struct {
    EventKind kind;
    const struct gpcc_site *site; /* may be null */
    const char *name;
    size_t bytes;
    double start, seconds;
} Event;

void gpcc_add_to_trace(const Event *event);
void gpcc_clear_trace(void);
void gpcc_write_trace(bool is_forked_child);

#endif
