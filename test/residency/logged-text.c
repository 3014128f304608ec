// A logging function prints text that a loop has just written.
// RUN: %agree --max-up=80000 --max-down=1000 %s
#include "Inputs/field.h"

#include <stdarg.h>

static char text[32];

static void say_list(const char *format, va_list arguments)
{
    char line[80];
    vsnprintf(line, sizeof line, format, arguments);
    puts(line);
}

static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

int main(void)
{
    static double field[N];
    for (int step = 0; step < 3; step++) {
        advance(field);
#pragma gp offload
        for (int i = 0; i < 20; i++)
            text[i] = (char)('a' + i + step);
        say("%d %s", step, text);
    }
}
