// <ctype.h> works as macros and as functions, for any char and for EOF.
// RUN: %agree %s
#include <ctype.h>
#include <stdio.h>

enum { N = 384 };
static int results[N][6];

int main(void)
{
#pragma gp offload
    for (int i = 0; i < N; i++) {
        int c = i - 128;
        results[i][0] = toupper(c) + 1000 * tolower((char)c);
        results[i][1] = (toupper)(c);
        results[i][2] = isalpha(c) | isdigit(c) | isspace(c) | ispunct(c);
        results[i][3] = (isalnum)(c) | (isupper)(c) | (islower)(c) | (isxdigit)(c) | (isblank)(c);
        results[i][4] = (isalpha)(c) | (isspace)(c) | (ispunct)(c) | (iscntrl)(c);
        results[i][5] = (isprint)(c) | (isgraph)(c) | !(isdigit)(c);
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 6; k++)
            printf("%d%c", results[i][k], k < 5 ? ' ' : '\n');
}
