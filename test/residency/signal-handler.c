// A handler may interrupt the runtime, so it must not call it.
// RUN: %agree --max-up=83000 --max-down=83000 %s
#include "Inputs/field.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t ticks;

void on_alarm(int number)
{
    ticks = number;
}

int main(void)
{
    double *field = calloc(N, sizeof *field);
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (int step = 0; step < 15 * STEPS; step++) {
        advance(field);
        field[step] += 1;
    }
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    report(field);
    free(field);
}
