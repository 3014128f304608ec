// A thread that is woken through a pipe sees the latest values, and its own are seen.
// RUN: %agree %s
#include "Inputs/field.h"

#include <pthread.h>
#include <unistd.h>

static double *field;
static int go[2], done[2];

static void *write_out(void *unused)
{
    char token;
    while (read(go[0], &token, 1) == 1) {
        report(field);
        field[7]++;
        if (write(done[1], &token, 1) != 1)
            break;
    }
    return unused;
}

int main(void)
{
    pthread_t writer;
    char token = 0;
    field = calloc(N, sizeof *field);
    if (pipe(go) || pipe(done) || pthread_create(&writer, NULL, write_out, NULL))
        return 1;
    for (int step = 0; step < STEPS; step++) {
        advance(field);
        if (write(go[1], &token, 1) != 1 || read(done[0], &token, 1) != 1)
            return 1;
    }
    close(go[1]);
    return pthread_join(writer, NULL);
}
