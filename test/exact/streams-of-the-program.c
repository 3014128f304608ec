// A cookie stream's function sees the latest values, also through stdout and fflush(NULL), and what a
// stream writes into memory reaches the next loop.
// RUN: %agree %s
#define _GNU_SOURCE
#include <stdio.h>

enum { N = 4096 };
static int state[N], seen;
static char text[N];

static ssize_t note(void *cookie, const char *bytes, size_t size)
{
    seen += state[9];
    return size;
}

static int advance(void)
{
    int letters = 0;
#pragma gp offload
    for (int i = 0; i < N; i++) {
        state[i] += i;
        letters += text[i] == 'x';
    }
    return letters;
}

static void say(FILE *stream)
{
    fputs("xx", stream);
    fflush(stream);
}

int main(void)
{
    FILE *cookie = fopencookie(NULL, "w", (cookie_io_functions_t){.write = note});
    FILE *memory = fmemopen(text, N, "w"), *console = stdout;
    for (int step = 0; step < 3; step++) {
        advance();
        say(cookie);
        fputc('x', cookie);
        advance();
        fflush(NULL);
        advance();
        say(memory);
        const int letters = advance();
        stdout = cookie;
        putchar('x');
        fflush(stdout);
        stdout = console;
        printf("%d %d\n", letters, seen);
    }
}
