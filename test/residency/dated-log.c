// A log line with the date, and a look for a file that asks to stop, move nothing.
// RUN: %agree --max-up=80000 --max-down=80000 %s
#include "Inputs/field.h"

#include <time.h>
#include <unistd.h>

double *field;

int main(void)
{
    field = calloc(N, sizeof *field);
    for (int step = 0; step < STEPS && access("/no/such/file", F_OK) != 0; step++) {
        advance(field);
        const time_t now = 200 * 86400;
        char date[32];
        strftime(date, sizeof date, "%Y", localtime(&now));
        printf("%s: step %d\n", date, step);
    }
    report(field);
}
