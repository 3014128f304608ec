/* Splitting C text into words, literals and punctuation. */
#ifndef GPCC_SUPPORT_LEXEME_H
#define GPCC_SUPPORT_LEXEME_H

#include <stdbool.h>

/* Texts end with a NUL. */

bool starts_identifier(char byte);
/* Past blanks and comments; stops at a newline. */
const char *skip_blanks(const char *at);
/* Past the lexeme that starts here. Of the operators, only '->' and '...' are longer than a byte. */
const char *skip_lexeme(const char *at);

#endif
