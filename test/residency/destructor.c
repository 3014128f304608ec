// A destructor sees what the device wrote, though nothing calls it by name.
// RUN: %agree --max-up=80000 --max-down=80000 %s
#include "Inputs/field.h"

#include <unistd.h>

static double field[N];

__attribute__((destructor)) static void finish(void)
{
    report(field);
}

int main(void)
{
    for (int step = 0; step < STEPS; step++)
        advance(field);
    exit(0);
}
