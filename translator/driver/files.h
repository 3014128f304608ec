/* Whole files, the scratch folder, and the parts of the installation. Failures end the process. */
#ifndef GPCC_DRIVER_FILES_H
#define GPCC_DRIVER_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "support/text.h"

/* Reports an error that has no place in the source, and exits with status 1. */
_Noreturn void fail(const char *pattern, ...) PRINTF_LIKE(1);

bool file_exists(const char *path);
bool is_ordinary_file(const char *path);
bool is_same_file(const char *path, const char *other_path);
/* Leaves alone what is not an ordinary file, such as /dev/null. */
void remove_output(const char *path);
/* Here and below, "-" means the standard stream. */
Text read_file(const char *path);
void write_file(const char *path, const char *bytes, size_t length);
void write_string(const char *path, const char *string);
void append_string_to_file(const char *path, const char *string);
void show_file(const char *path, FILE *stream);

const char *current_folder(void);
/* The path as seen from the folder, without links as far as it exists. */
const char *path_from(const char *folder, const char *path);
void enter_folder(const char *path);
/* Returns the path. */
const char *make_folder(const char *path);

/* A path in a private folder, which is made at first need and goes away when the process exits. */
const char *scratch_path(const char *name);
/* For a child of fork: from now on its scratch folder is this one, inside its parent's. */
void narrow_scratch(const char *name);
void remove_scratch(void);

const char *own_executable(void);
/* 'relative' counts from the root of the tree that holds bin/gpcc. */
const char *installed_path(const char *relative);

#endif
