// An array whose address is in a static initializer is within the reach of unknown code.
// RUN: %agree %s
#include "Inputs/field.h"

#include <unistd.h>

static double field[N], other[N];
static double *watched = other;
double *fields[] = {field};

static void show_first(void)
{
    report(fields[0]);
}

static void show_other(void)
{
    report(other);
}

void (*hooks[])(void) = {show_first, show_other};

int main(void)
{
    double *alias = watched;
    for (int step = 0; step < 2; step++) {
        advance(field);
        hooks[0]();
        advance(alias);
        hooks[1]();
    }
}
