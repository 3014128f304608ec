// A logging function with variable arguments leaves the fields where they are.
// RUN: %agree --max-up=80000 --max-down=160 %s
#include "Inputs/field.h"

#include <stdarg.h>

static double field[N];

static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

int main(void)
{
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        say("step %d\n", step);
        say("probe %g\n", field[5]);
    }
}
