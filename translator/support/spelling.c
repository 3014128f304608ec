/* Nearest spellings, by edit distance. */
#include "support/spelling.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum {
    LONGEST_WORD = 64,   /* nobody types a longer name by hand */
    LETTERS_PER_SLIP = 3 /* with more slips than that, a suggestion is a guess */
};

static int smaller(int left, int right)
{
    return left < right ? left : right;
}

static bool same_letter(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

/* A slip is a letter added, dropped or changed, or two neighbours swapped. */
static int count_slips(const char *word, int word_length, const char *meant, int meant_length)
{
    int slips[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= word_length; i++) {
        for (int j = 0; j <= meant_length; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = i + j;
                continue;
            }
            int best = slips[i - 1][j - 1] + !same_letter(word[i - 1], meant[j - 1]);
            best = smaller(best, smaller(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && word[i - 1] == meant[j - 2] && word[i - 2] == meant[j - 1])
                best = smaller(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = best;
        }
    }
    return slips[word_length][meant_length];
}

const char *nearest_spelling(const char *word, const List *candidates)
{
    const int word_length = (int)strlen(word);
    const char *nearest = NULL;
    int fewest = INT_MAX;
    FOR_EACH (const char, candidate, *candidates) {
        const int length = (int)strlen(candidate);
        const int longer = length > word_length ? length : word_length;
        if (longer > LONGEST_WORD)
            continue;
        const int slips = count_slips(word, word_length, candidate, length);
        if (slips < fewest && slips <= (longer + 1) / LETTERS_PER_SLIP) {
            fewest = slips;
            nearest = candidate;
        }
    }
    return nearest;
}
