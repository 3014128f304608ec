/* The words of the IR's text form, which its writer and its reader share. */
#ifndef GPCC_IR_TEXT_WORDS_H
#define GPCC_IR_TEXT_WORDS_H

#include "ir/directive.h"

/* A word that stands for a bool member of a struct. */
typedef struct {
    const char *word;
    size_t offset;
} Flag;

/* Each table ends with a NULL word. A new bool in the IR needs only a row here. */
extern const Flag qualifier_flags[], variable_flags[]; /* both of a Variable */
extern const Flag extent_flags[], function_flags[], directive_flags[], openmp_flags[], unit_flags[];

/* By the value of an enum, and likewise ended. */
extern const char *const storage_words[],
    *const stmt_words[], *const function_words[], *const construct_words[], *const directive_words[],
                                                                                *const clause_words[],
                                                                                    *const complex_words[];

/* The bytes of a name that needs no quotes. */
bool is_name_byte(char byte);

#endif
