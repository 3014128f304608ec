/* Command lines as lists of strings, and the response files that can stand for them. */
#ifndef GPCC_DRIVER_WORDS_H
#define GPCC_DRIVER_WORDS_H

#include "support/text.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define ADD_WORDS(list, ...) add_words(list, (const char *const[]){__VA_ARGS__, NULL})

/* 'words' ends with NULL. */
void add_words(List *list, const char *const *words);
bool is_word(const char *word, const char *other);
bool starts_with(const char *word, const char *prefix);
bool ends_with(const char *word, const char *suffix);
/* In a pattern, '*' stands for any characters and '|' separates alternatives. */
bool matches(const char *word, const char *patterns);
/* The last word that matches, as the one that counts on gcc's command line, or "". */
const char *last_match(const List *words, const char *patterns);
bool has_match(const List *words, const char *patterns);

/* As in a response file, or in the variables by which gcc tells its programs of options. */
List split_words(const char *text);
/* Replaces each @file by the words in it, as gcc does. */
List expand_response_files(const List *words);
/* The same command, with its arguments in a response file if it is too long for the system. */
List fit_command(const List *command);
/* One line that a shell would take for this command. */
const char *spell_command(const List *command);

#endif
