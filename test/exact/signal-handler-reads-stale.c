// A handler that takes a checkpoint sees the finished steps, wherever between them the signal arrives. One
// that gpcc has not seen does so while the program sleeps.
// RUN: %agree -DHANDLER -DPROGRAM -DPIPE %s
// RUN: %gcc -c -DHANDLER %s -o %t.o && %agree -DPROGRAM %s %t.o
// RUN: %gpcc -fgp-info -c -DHANDLER -DPROGRAM %s -o %t.o 2>&1 | FileCheck %s
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum { N = 20000 };
extern int state[N], saved;
void install(void);

#ifdef HANDLER
int state[N], saved;

// CHECK: :[[@LINE+1]]:{{.*}} remark: no data stays {{.*}} the signal handler 'checkpoint'
static void checkpoint(int number)
{
    saved = state[8] + number;
}

void install(void)
{
    static const struct sigaction action = {.sa_handler = checkpoint, .sa_flags = SA_RESTART};
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
}
#endif

#ifdef PROGRAM
int main(void)
{
    int ends[2];
    if (pipe(ends) != 0 || close(ends[0]) != 0)
        return 1;
    FILE *broken = fdopen(ends[1], "w");
    install();
#ifndef PIPE
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
#endif
    for (int step = 0; step < 3; step++) {
#pragma gp offload
        for (int i = 0; i < N; i++)
            state[i] += i % 9;
#ifdef PIPE
        fputc('x', broken);
        fflush(broken);
#else
        sleep(60); /* the next alarm ends it */
#endif
        printf("checkpoint %d\n", saved);
    }
}
#endif
