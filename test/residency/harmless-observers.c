// A log file, a pipe to another process, and a handler that prints a message move nothing.
// RUN: %agree --max-up=80000 --max-down=80200 %s
#include "Inputs/field.h"

#include <signal.h>

double *field;
static const char *program;
static FILE *history;

static void stop(int number)
{
    fprintf(history, "%s: signal %d\n", program, number);
    exit(1);
}

int main(int argc, char **argv)
{
    program = argv[0];
    field = calloc(N, sizeof *field);
    history = tmpfile();
    FILE *plot = popen("cat >/dev/null", "w");
    signal(SIGINT, stop);
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        fprintf(history, "%p %g\n", (void *)field, field[3]);
        fprintf(plot, "%d\n", step);
        fflush(NULL);
        FILE *file = fopen("/dev/null", "w");
        fputs(program, file);
        fclose(file);
    }
    report(field);
    return pclose(plot);
}
