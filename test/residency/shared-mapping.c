// Another process that is told through a stream sees shared memory as it is. Other arrays stay on the device.
// RUN: %agree --max-up=1700000 --max-down=1700000 %s
#include "Inputs/field.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
    double *frame = mmap(NULL, N * sizeof *frame, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    double *own = calloc(N, sizeof *own);
    int go[2], done[2];
    if (pipe(go) || pipe(done))
        return 1;
    const int is_viewer = fork() == 0;
    FILE *in = fdopen(is_viewer ? go[0] : done[0], "r"), *out = fdopen(is_viewer ? done[1] : go[1], "w");
    for (int step = 0; step < STEPS; step++) {
        if (is_viewer) {
            fgetc(in);
            report(frame);
            frame[3]++;
        } else {
            advance(frame);
            advance(own);
        }
        fputc('\n', out);
        fflush(out);
        if (!is_viewer)
            fgetc(in);
    }
    if (is_viewer) {
        fflush(stdout);
        _exit(0);
    }
    wait(NULL);
    report(own);
}
