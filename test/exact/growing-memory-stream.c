// open_memstream moves its buffer, with what loops have written there, and setvbuf's array is the stream's.
// RUN: %agree %s
#include <stdio.h>

static char *text, buffer[4096];
static size_t size;

int main(void)
{
    FILE *memory = open_memstream(&text, &size), *file = tmpfile();
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    for (int step = 0; step < 4; step++) {
        fprintf(memory, "%5000s", "abc");
        fflush(memory);
        fputs("xyz", file);
        int sum = 0;
#pragma gp offload
        for (int i = 0; i < size; i++) {
            text[i] += text[i] != ' ';
            sum += text[i] + buffer[i % 64];
        }
        printf("%d\n", sum);
    }
    fclose(memory);
    printf("%.3s\n", text + 4997);
}
