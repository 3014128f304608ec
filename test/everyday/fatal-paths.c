// Whatever leads straight to the end of the program is left to the host.
// RUN: %agree %s
// RUN: %agree --host-allowed %s -- fail
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 300 };
static int out[N];

static void give_up(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    vprintf(pattern, arguments);
    fflush(NULL);
    _Exit(0);
}

int main(int argc, char **argv)
{
#pragma gp offload
    for (int i = 0; i < N; i++) {
        if (i > N) {
            FILE *log = fopen("log", "w");
            perror("too far");
            fprintf(log, "%s\n", strerror(errno));
            exit(1);
        }
        if (argc > 1 && i >= 200)
            give_up("%s at %d after %d\n", argv[1], i, out[199]);
        out[i] = i * i;
    }
    printf("%d\n", out[N - 1]);
}
