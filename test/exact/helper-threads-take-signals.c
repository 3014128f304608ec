// A signal that the program's only thread has blocked waits for it: no thread of the runtime takes it.
// RUN: env OMP_NUM_THREADS=3 %agree %s
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    const int n = 1000000;
    double *table = malloc(n * sizeof *table);
#pragma gp offload
    for (int i = 0; i < n; i++)
        table[i] = sqrt(i) + sqrt(i + 1.0);

    /* A section that a request to stop must not cut short. */
    sigset_t stop;
    int number;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTERM);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    kill(getpid(), SIGTERM);
    usleep(50000);
    printf("saved %.9e\n", table[n - 1]);
    sigwait(&stop, &number);
    printf("stopping cleanly on signal %d\n", number);
    return 0;
}
