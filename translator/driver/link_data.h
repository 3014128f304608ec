/* What a translated object tells the link step. docs/formats.md gives the layout. */
#ifndef GPCC_DRIVER_LINK_DATA_H
#define GPCC_DRIVER_LINK_DATA_H

#include <stdint.h>

#include "support/text.h"

/* The linker drops the first section from its output, and keeps the second. */
#define RECORD_SECTION ".gpcc.unit"
#define IDENTITY_SECTION ".gpcc.id"

/* What the link step must do for a unit. */
enum {
    UNIT_USES_RUNTIME = 1,
    UNIT_HAS_OPEN_LOOPS = 2,
    UNIT_HAS_ROUTINES = 4,
    UNIT_CARRIES_SOURCE = UNIT_HAS_OPEN_LOOPS | UNIT_HAS_ROUTINES
};

typedef struct {
    const unsigned char *bytes;
    size_t size;
} Bytes;

/* All that is needed to translate a file. */
typedef struct {
    const char *path;
    List flags; /* of char *: gcc's and ours */
    Text text;  /* preprocessed */
} UnitSource;

typedef struct {
    uint32_t format; /* GPCC_FORMAT of the gpcc that made it */
    uint32_t needs;  /* UNIT_... */
    uint64_t identity;
    uint64_t source_size;
    Bytes packed_source; /* empty without UNIT_CARRIES_SOURCE */
    Bytes whole;
} Record;

/* 'source' may be NULL. */
Record make_record(const UnitSource *source, uint32_t needs);
/* Assembly that puts the record into RECORD_SECTION. */
const char *record_assembly(const Record *record);
/* A C declaration that puts the record's identity into IDENTITY_SECTION. */
const char *identity_declaration(const Record *record);
/* Appends a Record for each one in the section. Returns false if the section is damaged. */
bool split_records(Bytes section, List *records);
/* For a record of this gpcc's format. Returns false if it is damaged. */
bool unpack_source(const Record *record, UnitSource *source);

#endif
