// When data moves inside a time loop, the remark and the profile name the line, the array and the bytes.
// RUN: %gpcc -O2 -fgp-sim -fgp-info %s -o %t 2>&1 | FileCheck %s --implicit-check-not="each time"
// RUN: env GP_DEVICE=sim GP_PROFILE=1 %t 2>&1 | FileCheck %s --check-prefix=PROFILE
#include "Inputs/field.h"

#include <unistd.h>

static int advanced(double *field)
{
    advance(field);
    return 1;
}

void log_steps(double *field, int *log)
{
    for (int step = 0; step < STEPS; step++)
        // CHECK: :[[@LINE+1]]:9: remark: all data {{.*}} each time {{.*}} in a statement of its own
        log[++log[0]] = advanced(field);
}

int main(int count, char **words)
{
    double *field = calloc(N, sizeof *field);
    char name[32];
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        snprintf(name, sizeof name, "%s-%d", words[count - 1], step);
        printf("%g\n", field[1]);
        // CHECK: :[[@LINE+2]]:9: remark: the host reads 'field' {{.*}} 80000 bytes {{.*}} each time
        // PROFILE: remarks.c:[[@LINE+1]]: note: this line forced {{[0-9]+}} copies of 'field', 1.6 MB
        report(field);
        // CHECK: :[[@LINE+1]]:9: remark: all data {{.*}} but 'field' {{.*}} each time {{.*}} 'chdir'
        (void)!chdir(name);
    }
    free(field);
}
