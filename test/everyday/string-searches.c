// The searches of <string.h> give places in the program's strings, and its copies work on an iteration's own.
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { N = 7 };
static char words[N][24] = {"", "banana", " -42 apples", "BaNaNa", "99999999999999999999", "nan", "+7,a"};
static long results[N][12];

static long place(const void *found, const char *word)
{
    return found ? (const char *)found - word : -1;
}

int main(void)
{
#pragma gp offload
    for (int i = 0; i < N; i++) {
        const char *word = words[i];
        long *out = results[i];
        char joined[64];
        strncat(strcat(strncpy(joined, word, 30), "-"), word, 3);
        out[0] = place(strchr(word, 'a'), word);
        out[1] = place(strrchr(word, 'a'), word);
        out[2] = place(strchr(word, 0), word);
        out[3] = place(memchr(word, 'n', 3), word);
        out[4] = place(strstr(word, "nan"), word);
        out[5] = place(strpbrk(word, ",s"), word);
        out[6] = strspn(word, "abn") + 100 * strcspn(word, "aA");
        out[7] = strnlen(joined, 12);
        out[8] = strcasecmp(word, "banana") > 0;
        out[9] = strncasecmp(word, "BAND", 3) == 0;
        out[10] = atol(word);
        out[11] = i == 4 ? 0 : atoi(word);
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 12; k++)
            printf("%ld%c", results[i][k], k < 11 ? ' ' : '\n');
}
