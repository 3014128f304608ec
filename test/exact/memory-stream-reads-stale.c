// A stream from fmemopen reads what a marked loop has put into its buffer.
// RUN: %agree %s
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int n = 8192;
    char *text = malloc(n), line[32];
    for (int i = 0; i < n; i++)
        text[i] = i % 16 == 15 ? '\n' : 'a' + i % 16;
    FILE *stream = fmemopen(text, n, "r");
    for (int shift = 1; shift <= 3; shift++) {
#pragma gp offload
        for (int i = 0; i < n; i++)
            if (text[i] != '\n')
                text[i] = 'a' + (text[i] - 'a' + 1) % 26;
        rewind(stream);
        fflush(stream);
        if (fgets(line, sizeof line, stream))
            printf("%d %s", shift, line);
    }
    fclose(stream);
    return 0;
}
