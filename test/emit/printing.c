// Every way to print gives gcc's text.
// RUN: %round_trip agree %s %t
#include "Inputs/kernel.h"

static char next(char *letter)
{
    return ++*letter;
}

KERNEL(kernel)
{
    int one = *(int *)memory + 1;
    printf("%d %u %x %c %hhd %hu\n", -one, -one, -one, 'a' + one, 200 * one, (unsigned short)-one);
    printf("%ld %lld %zu %d %d\n", -5L * one, 1LL << 40, sizeof one, one > 0, (_Bool)one);
    printf("%8.3f|%-12e|%g\n", 0.1f * one, 1e10 * one, 1.0 / 3);
    printf(one ? "%s|%5s|\n" : "%s%s\n", one > 1 ? "many" : "exactly8", "");
    puts("50% of a line");
    fputs("no newline", stdout);
    putchar('!'), putc('?', stdout), fputc('\n', stdout);
    fputc(next(memory) + 'a', stdout);
    fflush(stdout);
    fprintf(stdout, "%d\n", one);
}
