// An exit handler sees a host loop's work up to the exit, and the device's beyond it.
// RUN: %agree --max-up=80000 --max-down=80000 --status=3 %s
#include "Inputs/field.h"

static double field[N];

static void finish(void)
{
    report(field);
}

static void check(int at)
{
    if (at == N / 2)
        exit(3);
}

int main(void)
{
    atexit(finish);
    advance(field);
    advance(field);
    for (int i = 0; i < N; i++) {
        field[i] = -i;
        check(i);
    }
}
